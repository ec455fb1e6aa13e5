export type { ClientOptions } from './database.js';
export { IdgenError } from './error.js';
export { HighLowAllocator, type HighLowOptions } from './high-low-allocator.js';
export { type Fill, formatId, type IdParts, type ParsedId, parseId, tryParseId } from './id.js';
export { SegmentAllocator } from './segment-allocator.js';
export type { Config } from './lender.js';
