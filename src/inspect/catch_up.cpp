#include "inspect/catch_up.hpp"

namespace idgen {
namespace {

void warn_if_untraceable(const IdColumn& column) {
  if (!column.source.draws_stored_state || column.holds_readable_ids() || column.is_traceable()) {
    return;
  }
  ereport(WARNING, errmsg("skipping column %s", column.full_name()),
          errdetail("Its default is not a plain call of a generator with constant arguments."),
          errhint("Move the generator with setval, idgen_advance, idgen_snowflake_advance, "
                  "idgen_serial_set or idgen_gapless_set."));
}

void warn_of_far(const Generator& generator, const Highest& highest) {
  const FarAdvice advice = generator.advise_on_far(highest);
  ereport(WARNING,
          errmsg("not moving %s as far as %s in column %s", generator.title(), highest.printed,
                 highest.use->column->full_name()),
          errdetail("%s", advice.cause),
          errhint("Correct the row or the default. If the id is right, move for good with: %s",
                  advice.explicit_call));
}

void find_ids_to_pass(const Generator& generator, const Use& use, PallocVector<Highest>& behind) {
  if (generator.defect() || !generator.is_usable_by(use.column->owner)) {
    ereport(WARNING, errmsg("skipping column %s", use.column->full_name()),
            errdetail("The table's owner cannot draw from %s.", generator.title()));
    return;
  }
  const Reading reading = read_use(generator, use);
  if (reading.error != nullptr) {
    ereport(ERROR, errcode(reading.error->sqlerrcode),
            errmsg("could not read column %s: %s", use.column->full_name(), reading.error->message),
            errdetail("A table is read with its owner's privileges."));
  }
  if (reading.found.empty()) generator.warn_if_nothing_is_its_own(use);
  bool warned = false;
  for (const Highest& highest : reading.found) {
    const Verdict verdict = generator.judge(highest);
    if (const char* obstacle = obstacle_in(verdict)) {
      ereport(ERROR,
              errcode(verdict == Verdict::kWouldExhaust ? ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED
                                                        : ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
              errmsg("cannot move %s past %s in column %s: %s", generator.title(), highest.printed,
                     use.column->full_name(), obstacle),
              errhint("Correct the row or the default. Nothing has been moved."));
    }
    if (verdict == Verdict::kFar) {
      if (!warned) warn_of_far(generator, highest);
      warned = true;
    } else if (verdict != Verdict::kPassed) {
      behind.push_back(highest);
    }
  }
}

}  // namespace

PallocVector<Step> plan_catch_up(const Survey& survey) {
  for (const IdColumn& column : survey.columns()) warn_if_untraceable(column);
  PallocVector<Step> steps;
  for (const Generator* generator : survey.generators()) {
    PallocVector<Highest> behind;
    for (const Use& use : generator->uses()) {
      if (use.holds_values) find_ids_to_pass(*generator, use, behind);
    }
    // Of equal ids, the first column's is named.
    std::sort(behind.begin(), behind.end(), [](const Highest& left, const Highest& right) {
      if (left.value != right.value) return left.value > right.value;
      if (left.use != right.use || left.part == nullptr) return left.use < right.use;
      return std::strcmp(left.part, right.part) < 0;
    });
    generator->plan({behind.begin(), behind.end()}, steps);
    behind.release();
  }
  return steps;
}

}  // namespace idgen
