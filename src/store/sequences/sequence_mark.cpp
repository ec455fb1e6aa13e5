#include "store/sequences/sequence_mark.hpp"

#include "core/block_size.hpp"
#include "core/period.hpp"
#include "store/catalog/durability.hpp"
#include "store/drawing/clocks.hpp"

extern "C" {
#include "access/relation.h"
#include "commands/sequence.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

constexpr std::size_t kDataLength = offsetof(FormData_pg_sequence_data, is_called) + sizeof(bool);

SlotKey key_of(Oid sequence) { return {SlotKind::kSequence, MyDatabaseId, sequence}; }

FormData_pg_sequence read_options(Oid sequence) {
  HeapTuple row = SearchSysCache1(SEQRELID, ObjectIdGetDatum(sequence));
  if (row == nullptr) elog(ERROR, "cache lookup failed for sequence %u", sequence);
  FormData_pg_sequence options{};
  std::memcpy(&options, GETSTRUCT(row), offsetof(FormData_pg_sequence, seqcycle) + sizeof(bool));
  ReleaseSysCache(row);
  return options;
}

SequenceWitness read_page(Relation sequence, Buffer buffer) {
  FormData_pg_sequence_data data{};
  std::memcpy(&data, tuple_data(buffer, FirstOffsetNumber).data(), kDataLength);
  return {PageGetLSN(BufferGetPage(buffer)), data.last_value, sequence->rd_rel->relfilenode,
          data.is_called};
}

Progression values_of(const FormData_pg_sequence& options, const SequenceWitness& page) {
  return {options.seqmin, options.seqmax, options.seqincrement,
          std::clamp<std::int64_t>(page.last_value, options.seqmin, options.seqmax)};
}

Position first_unreserved(const Progression& values, const SequenceWitness& page) {
  const Position above = values.index_above(page.last_value);
  return page.is_called || above == 0 ? above : above - 1;
}

const char* unsuitable_trait(Relation sequence, const FormData_pg_sequence& options) {
  if (sequence->rd_rel->relpersistence == RELPERSISTENCE_TEMP) return "temporary";
  if (sequence->rd_rel->relpersistence == RELPERSISTENCE_UNLOGGED) return "unlogged";
  if (options.seqcycle) return "cycling";
  return options.seqincrement < 0 ? "descending" : nullptr;
}

Relation open_permitted(Oid oid, const SequenceRequest& request) {
  Relation sequence = try_relation_open(oid, NoLock);
  if (sequence == nullptr) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
            errmsg("sequence with OID %u does not exist", oid));
  }
  const char* name = RelationGetRelationName(sequence);
  if (sequence->rd_rel->relkind != RELKIND_SEQUENCE) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("\"%s\" is not a sequence", name));
  }
  if (request.privileges != ACL_NO_RIGHTS &&
      pg_class_aclcheck(oid, GetUserId(), request.privileges) != ACLCHECK_OK) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SEQUENCE, name);
  }
  return sequence;
}

void require_suitable(Relation sequence, const FormData_pg_sequence& options,
                      const SequenceRequest& request) {
  const char* name = RelationGetRelationName(sequence);
  if (const char* trait = unsuitable_trait(sequence, options)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("cannot use %s sequence \"%s\" with %s", trait, name, request.caller),
            errdetail("Its values could repeat or decrease."),
            errhint("Use a logged, ascending sequence with NO CYCLE."));
  }
  if (request.use == SequenceUse::kSerial && !has_default_options(options)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("%s needs a bigint sequence with the default options, which \"%s\" is not",
                   request.caller, name),
            errhint("Use idgen_serial_set to start at a higher count."));
  }
}

}  // namespace

SequenceMark::SequenceMark(Oid sequence, const SequenceRequest& request, SequenceFacts& facts)
    : sequence_(open_permitted(sequence, request)), use_(request.use), facts_(&facts) {
  const FormData_pg_sequence options = read_options(sequence);
  require_suitable(sequence_, options, request);
  facts.max_value = options.seqmax;
  buffer_ = ReadBuffer(sequence_, 0);
  LockBuffer(buffer_, BUFFER_LOCK_EXCLUSIVE);
  facts.values = values_of(options, read_page(sequence_, buffer_));
  facts.name = sequence_->rd_rel->relname;
}

SlotKey SequenceMark::key() const { return key_of(RelationGetRelid(sequence_)); }

bool SequenceMark::vouches_for(const SlotView& view) const {
  return view.block.witness == read_page(sequence_, buffer_);
}

Position SequenceMark::restart(Reservation& block) {
  block.witness = read_page(sequence_, buffer_);
  block.size = 0;
  block.drawn_from = first_unreserved(facts_->values, block.witness);
  return block.drawn_from;
}

// A serial's mark stays within its period: after a restart, drawing goes on from there.
Position SequenceMark::ceiling_for(Span wanted) const {
  const Position end = std::min(facts_->values.size(), kNoLimit - 1);
  if (use_ != SequenceUse::kSerial) return end;
  return std::min<Position>(end, (wanted.first / kCountsPerPeriod + 1) * kCountsPerPeriod - 1);
}

BlockPlan SequenceMark::plan(Reservation& block, Position cursor, Span wanted) {
  const Position ceiling = ceiling_for(wanted);
  if (wanted.end > ceiling) {
    const Position left = ceiling - std::min(cursor, ceiling);
    ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
            errmsg("reached maximum value of sequence \"%s\" (" INT64_FORMAT ")",
                   RelationGetRelationName(sequence_), facts_->max_value),
            left > 0 ? errdetail("Only " UINT64_FORMAT " values are left.", left) : 0);
  }

  const std::int64_t now = monotonic_micros();
  const std::uint64_t count = wanted.end - wanted.first;
  const Demand demand{block.size, cursor - std::min(cursor, block.drawn_from) + count,
                      now - block.refilled_at_micros, ceiling - wanted.end};
  // Without WAL the page's LSN stands still, and a setval could go unnoticed.
  block.size = RelationNeedsWAL(sequence_) ? next_block_size(demand) : 1;
  if (count == 0) block.size = 0;  // a move tells nothing of demand
  block.drawn_from = wanted.end;
  block.refilled_at_micros = now;
  block.serial = use_ == SequenceUse::kSerial;

  if (block.size <= 1) {
    const Position limit = std::max(wanted.end, block.latest.limit);
    return {limit, limit};
  }
  const Position base = std::max(wanted.end - 1, block.latest.limit);
  const Position limit = base + std::min(block.size, ceiling - std::min(base, ceiling));
  return {limit, std::max(wanted.end, limit - std::min(limit, block.size / 2))};
}

XLogRecPtr SequenceMark::move_to(Position limit, Reservation& block) {
  Assert(limit > first_unreserved(facts_->values, read_page(sequence_, buffer_)));  // invariant 2
  // With log_cnt at 0, the next nextval logs for itself.
  const FormData_pg_sequence_data data{facts_->values.value_at(limit - 1), 0, true};
  const XLogRecPtr lsn =
      overwrite_in_place(sequence_, buffer_, FirstOffsetNumber, &data, kDataLength);
  block.witness = read_page(sequence_, buffer_);
  return lsn;
}

void SequenceMark::release() {
  facts_->page.remember(
      {GetBufferDescriptor(buffer_ - 1), reinterpret_cast<PageHeader>(BufferGetPage(buffer_))});
  UnlockReleaseBuffer(buffer_);
  relation_close(sequence_, NoLock);
}

bool has_default_options(const FormData_pg_sequence& options) {
  return options.seqstart == 1 && options.seqincrement == 1 && options.seqmin == 1 &&
         options.seqmax == PG_INT64_MAX;
}

std::optional<SequenceDefinition> read_definition(Oid oid) {
  Relation sequence = try_relation_open(oid, AccessShareLock);
  if (sequence == nullptr) return std::nullopt;
  std::optional<SequenceDefinition> definition;
  if (sequence->rd_rel->relkind == RELKIND_SEQUENCE) {
    const FormData_pg_sequence options = read_options(oid);
    const bool is_unlogged = sequence->rd_rel->relpersistence == RELPERSISTENCE_UNLOGGED;
    definition = {options, is_unlogged, options.seqstart};
    if (RelationIsPermanent(sequence) || (is_unlogged && !RecoveryInProgress())) {
      const Buffer buffer = ReadBuffer(sequence, 0);
      LockBuffer(buffer, BUFFER_LOCK_SHARE);
      const SequenceWitness page = read_page(sequence, buffer);
      definition->last_value = page.last_value;
      definition->is_called = page.is_called;
      UnlockReleaseBuffer(buffer);
    }
  }
  relation_close(sequence, AccessShareLock);
  return definition;
}

std::optional<SequenceState> inspect_sequence(Oid oid) {
  Relation sequence = try_relation_open(oid, AccessShareLock);
  if (sequence == nullptr) return std::nullopt;
  std::optional<SequenceState> state;
  if (sequence->rd_rel->relkind == RELKIND_SEQUENCE) {
    const FormData_pg_sequence options = read_options(oid);
    if (unsuitable_trait(sequence, options) == nullptr) {
      shared();  // attach before any buffer is locked
      const Buffer buffer = ReadBuffer(sequence, 0);
      LockBuffer(buffer, BUFFER_LOCK_SHARE);
      const SequenceWitness page = read_page(sequence, buffer);
      const std::optional<SlotView> slot = peek_slot(key_of(oid));
      UnlockReleaseBuffer(buffer);

      const Progression values = values_of(options, page);
      const Position mark = first_unreserved(values, page);
      state = {values, slot && slot->block.witness == page ? slot->cursor : mark, slot};
    }
  }
  relation_close(sequence, AccessShareLock);
  return state;
}

}  // namespace idgen
