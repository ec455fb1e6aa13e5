development:
  adapter: postgresql
  database: shop_development
  schema_search_path: public
test:
  adapter: postgresql
  database: shop_test
  schema_search_path: public
