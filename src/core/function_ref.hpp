// A callback that owns nothing, so that it may be left by longjmp. It must not outlive its lambda.
#pragma once

namespace idgen {

template <class Signature>
class FunctionRef;

template <class Return, class... Arguments>
class FunctionRef<Return(Arguments...)> {
 public:
  template <class Function>
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* stored, Arguments... arguments) -> Return {
          return (*static_cast<const Function*>(stored))(arguments...);
        }) {}

  Return operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  Return (*call_)(const void*, Arguments...);
};

}  // namespace idgen
