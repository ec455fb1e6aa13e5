import { SQL } from './generated/portable.js';

/** The portable edition: one statement that installs into the search_path's first schema. */
export const portableSql = SQL;
