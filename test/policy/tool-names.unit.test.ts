import { expect, it } from "vitest";
import { partsOfCall } from "../../src/effects/tools/call.ts";
import { policy, workspace } from "./starter.ts";

/** All but `read`, which the rest include. */
function effectsOf(action, more = {}) {
  const call = { connector: "app", action, args: {}, workspace, ...more };
  const all = partsOfCall(call, policy.effectSettings).flatMap(
    (one) => one.effects,
  );
  return [...new Set(all)].filter((one) => one !== "read").join() || "read";
}

const NAMES = {
  read: `get_issue list-teams searchJiraIssuesUsingJql GetHTTPStatus files.list
    resolve-library-id context7_query-docs browser_snapshot take_screenshot
    browser_console_messages slack_list_channels notion-search aws___read_documentation
    pull_request_read get_merge_request list_releases get_workflow_run get_deploy_logs
    get_issue_comment git_status git_log find_symbol getDiagnostics my-agent-info
    sequentialthinking app_status channels_list query_prometheus search_and_read
    find_duplicate helm_list pods_top collection-indexes git_diff_staged get_design_tokens
    generate_typescript_types validate_ci_lint deployment_status get_reset_status my_issues`,
  fetch: "fetch notion-fetch browser_navigate",
  share: `create_issue update-page add_to_list create_list update_list mark_as_read resolve_thread
    get_and_send_draft get_or_create_user search_replace find_and_replace send_message
    post_status create_snapshot archived_set create_merge_request create_pull_request
    find_replace generate_image list_add_item read_replica_create estimate_send duplicate_page`,
  destroy:
    "delete_rows deleteAll list_delete archive_list get_then_purge find_delete_files",
  secret:
    "get_secret list_api_keys getAccessToken read_env get_connection_string configuration_view",
  unknown:
    "execute browser_click frobnicate query squash_history empty_list vm_snapshot compact_view check_out get_and_frobnicate email_summary record_metrics optimize_table_indexes validate_invoice volume_snapshot",
};

it.each(Object.entries(NAMES))(
  "knows the names that mean %s",
  (effect, names) => {
    const wrong = names
      .split(/\s+/)
      .filter((name) => effectsOf(name) !== effect);
    expect(wrong.map((name) => `${name}: ${effectsOf(name)}`)).toEqual([]);
  },
);

it.each([
  "merge_pull_request",
  "merge_merge_request",
  "accept_merge_request",
  "deploy_edge_function",
  "create_release",
  "create_refund",
  "apply_migration",
  "push_files",
])("%s ships", (name) => {
  expect(effectsOf(name)).toContain("ship");
});

it.each([
  ["get_issue", { risk: "destructive" }, "destroy"],
  ["get_issue", { risk: "write" }, "share"],
  ["directory", { risk: "read" }, "read"],
  ["delete_rows", { risk: "read" }, "destroy"],
  ["read_item", { connector: "vault" }, "secret"],
  ["read_file", { args: { path: "/home/dev/.ssh/id_rsa" } }, "secret"],
  ["read_files", { args: { paths: ["a.ts", ".env"] } }, "secret"],
  ["write_file", { args: { path: "/home/dev/.zshrc" } }, "share,outside"],
  ["query", { args: { sql: "select 1" } }, "read"],
  ["query", { args: { query: "drop table users" } }, "destroy"],
  ["query", { args: { path: "a" } }, "unknown"],
  ["search_docs", { args: { query: "how to drop a table" } }, "read"],
  ["execute_sql", { args: { query: "delete from a" } }, "unknown,destroy"],
  ["execute_sql", { args: { query: "show tables" } }, "read"],
  ["run_sql_transaction", { args: { sqlStatements: ["select 1"] } }, "read"],
  [
    "run_sql",
    { args: { sql: ["select 1", "drop table a"] } },
    "unknown,destroy",
  ],
  ["run_sql", { args: { sql: "select 1", script: "drop table a" } }, "unknown"],
  [
    "run_sql",
    { args: { sql: "explain analyze delete from a" } },
    "unknown,destroy",
  ],
  ["run_sql", { args: { sql: { text: "select 1" } } }, "unknown"],
  ["run_sql", { args: { sql: "select 1" }, risk: "destructive" }, "destroy"],
  ["run_sql", {}, "unknown"],
  ["execute", { args: { code: "select 1" } }, "unknown"],
  ["run_and_email_query", { args: { sql: "select 1" } }, "unknown"],
  ["resources_get", { args: { kind: "Secret", name: "db" } }, "secret"],
  ["fetch", { args: { method: "DELETE" } }, "fetch,destroy"],
  ["issue_read", { args: { method: "get_comments" } }, "read"],
])("%s with %j is %s", (name, more, effects) => {
  expect(effectsOf(name, more)).toBe(effects);
});
