#include "pg/id_datum.hpp"

namespace idgen {

void report_malformed(std::string_view text, Problem problem, Node* context) {
  errsave(context, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
          errmsg("invalid input syntax for type idgen: \"%s\"", quotable(text)),
          errdetail_problem(text, problem),
          errhint("An id is 15 base-36 digits, filled with \"#\" or \"0\": #####1#####0cls."));
}

Id read_id(std::string_view text) {
  const Result<Id> id = parse_id(text);
  if (!id) report_malformed(text, id.problem(), nullptr);
  return *id;
}

ClassNumber read_class(std::string_view text) {
  const Result<ClassNumber> number = parse_class(text);
  if (!number) {
    ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
            errmsg("invalid idgen class: \"%s\"", quotable(text)),
            errdetail_problem(text, number.problem()),
            errhint("A class is 1 to 3 of the characters 0-9 and a-z."));
  }
  return *number;
}

void support_sorting(FunctionCallInfo fcinfo, int (*compare)(Datum, Datum, SortSupport),
                     Datum (*abbreviate)(Datum, SortSupport)) {
  auto* support = reinterpret_cast<SortSupport>(PG_GETARG_POINTER(0));
  support->comparator = compare;
  if (!support->abbreviate) return;
  support->comparator = ssup_datum_unsigned_cmp;
  support->abbrev_full_comparator = compare;
  support->abbrev_converter = abbreviate;
  support->abbrev_abort = [](int, SortSupport) { return false; };
}

const char* class_name(ClassNumber number) {
  const char* filled = pnstrdup(print_class(number).data(), kClassLength);
  return filled + std::strspn(filled, "#");
}

}  // namespace idgen
