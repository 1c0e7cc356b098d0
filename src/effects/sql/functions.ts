/** Built-in functions of PostgreSQL, SQLite, MySQL and DuckDB that only compute or look. */
const HARMLESS = {
  aggregates: `
    any_value approx_count_distinct arg_max arg_min array_agg avg bit_and bit_or bit_xor
    bool_and bool_or corr count count_if countif covar_pop covar_samp every group_concat
    list listagg max max_by median min min_by mode percentile_cont percentile_disc quantile
    quantile_cont regr_intercept regr_r2 regr_slope stddev stddev_pop stddev_samp string_agg
    sum total var_pop var_samp variance`,
  windows: `
    cume_dist dense_rank first first_value lag last last_value lead nth_value ntile
    percent_rank rank row_number`,
  numbers: `
    abs acos asin atan atan2 cbrt ceil ceiling cos degrees div exp floor gcd lcm ln log log10
    log2 mod pi pow power radians rand random round sign sin sqrt tan trunc width_bucket`,
  choices: "if ifnull iif isnull num_nonnulls num_nulls nvl",
  text: `
    ascii bit_length btrim char char_length character_length chr concat concat_ws contains
    convert_from convert_to decode encode ends_with find_in_set format glob hex initcap instr
    lcase left len length levenshtein like_escape locate lower lpad ltrim md5 normalize
    octet_length overlay position printf quote quote_ident quote_literal quote_nullable
    regexp_count regexp_extract regexp_instr regexp_like regexp_match regexp_matches
    regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr repeat replace
    reverse right rpad rtrim sha1 sha2 sha256 similar_to_escape similarity split_part
    starts_with string_to_array string_to_table strpos substr substring substring_index
    to_hex translate trim typeof ucase unaccent unhex unicode upper`,
  search: `
    bm25 highlight phraseto_tsquery plainto_tsquery setweight snippet to_tsquery to_tsvector
    ts_headline ts_rank ts_rank_cd websearch_to_tsquery`,
  time: `
    age clock_timestamp curdate curtime date date_add date_bin date_diff date_format
    date_part date_sub date_trunc dateadd datediff datetime day dayname dayofweek extract
    from_unixtime hour isfinite julianday justify_days justify_hours justify_interval
    last_day make_date make_interval make_time make_timestamp make_timestamptz minute month
    now overlaps quarter second statement_timestamp str_to_date strftime strptime time
    time_bucket timediff timestampdiff timezone to_char to_date to_number to_timestamp
    transaction_timestamp unix_timestamp unixepoch utc_timestamp week year`,
  collections: `
    array_append array_cat array_dims array_length array_lower array_ndims array_position
    array_positions array_prepend array_remove array_replace array_to_json array_to_string
    array_upper cardinality daterange generate_series generate_subscripts int4range
    int8range isempty numrange range row_to_json to_json to_jsonb tsrange tstzrange unnest`,
  ids: "gen_random_uuid host uuid uuid_generate_v4 uuidv4 uuidv7",
  places: `
    st_area st_asgeojson st_astext st_contains st_distance st_dwithin st_geomfromtext
    st_intersects st_makepoint st_point st_setsrid st_transform st_within st_x st_y`,
  server: `
    changes col_description current_database current_schema current_schemas current_setting
    database format_type has_column_privilege has_database_privilege has_function_privilege
    has_schema_privilege has_table_privilege inet_server_addr inet_server_port
    last_insert_rowid obj_description pg_backend_pid pg_blocking_pids pg_column_size
    pg_current_wal_lsn pg_database_size pg_encoding_to_char pg_get_constraintdef pg_get_expr
    pg_get_function_arguments pg_get_function_identity_arguments pg_get_function_result
    pg_get_functiondef pg_get_indexdef pg_get_serial_sequence pg_get_triggerdef
    pg_get_userbyid pg_get_viewdef pg_has_role pg_indexes_size pg_is_in_recovery
    pg_last_wal_receive_lsn pg_last_wal_replay_lsn pg_last_xact_replay_timestamp
    pg_postmaster_start_time pg_relation_size pg_size_pretty pg_table_is_visible
    pg_table_size pg_total_relation_size pg_typeof pg_wal_lsn_diff pragma_foreign_key_list
    pragma_index_info pragma_index_list pragma_table_info pragma_table_xinfo sqlite_version
    to_regclass to_regtype version`,
};

/** Each of these exists as json_NAME, as jsonb_NAME, or as both. */
const JSON_FUNCTIONS = `
  agg array array_elements array_elements_text array_length build_array build_object contains
  each each_text extract extract_path extract_path_text group_array group_object insert keys
  length object object_agg object_keys patch path_exists path_match path_query
  path_query_array path_query_first populate_record populate_recordset pretty quote remove
  replace set strip_nulls to_record to_recordset tree type typeof unquote valid`;

const namesIn = (list: string) => list.trim().split(/\s+/);

const NAMES = new Set([
  ...Object.values(HARMLESS).flatMap(namesIn),
  "json",
  ...namesIn(JSON_FUNCTIONS).flatMap((name) => [
    `json_${name}`,
    `jsonb_${name}`,
  ]),
]);

/** `app.count` is somebody's own function, whatever its name. */
export function isHarmless(qualifiedName: string): boolean {
  return NAMES.has(qualifiedName.replace(/^pg_catalog\./, ""));
}
