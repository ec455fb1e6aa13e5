-- The extension is trusted: this runs as a superuser in a schema that anyone may have prepared.
SET LOCAL search_path = pg_catalog, pg_temp;

-- That superuser's default privileges would open the keys, or close what all roles need. A script cannot
-- tell later what they did, so they belong to no role until setup/privileges.sql.
UPDATE pg_default_acl SET defaclrole = 0 WHERE defaclrole = to_regrole(quote_ident(current_user));

-- The extension's owner can add its own objects to it. One that an update replaced would stay that
-- role's, to be changed again under the code that calls it.
DO $$
DECLARE
  added record;
BEGIN
  SELECT (pg_identify_object(classid, objid, 0)).*, owner::regrole INTO added
    FROM pg_extension e
    JOIN pg_depend ON (refclassid, refobjid, deptype) = (e.tableoid, e.oid, 'e')
    JOIN (SELECT tableoid, oid, proowner FROM pg_proc
          UNION ALL SELECT tableoid, oid, relowner FROM pg_class) object (catalog, id, owner)
      ON (catalog, id) = (classid, objid)
   WHERE extname = 'idgen' AND owner NOT IN (
     SELECT oid FROM pg_roles WHERE rolsuper
     UNION ALL SELECT nspowner FROM pg_namespace WHERE nspname = 'idgen_catalog');
  IF FOUND THEN
    RAISE insufficient_privilege USING
      MESSAGE = format('%s %s is part of the extension, but belongs to role %s', added.type, added.identity, added.owner),
      HINT = format('If it was added by hand, run ALTER EXTENSION idgen DROP %s %s.', upper(added.type), added.identity);
  END IF;
END $$;
