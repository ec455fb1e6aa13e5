-- idgen's own functions insert with a search_path.
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_series
  FOR EACH ROW WHEN (current_setting('search_path') = '') EXECUTE FUNCTION idgen_catalog.merge_gapless();
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_count
  FOR EACH ROW WHEN (current_setting('search_path') = '') EXECUTE FUNCTION idgen_catalog.merge_gapless();
