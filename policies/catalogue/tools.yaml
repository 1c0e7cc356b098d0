# What a call does, for a condition on `effect` that names no argument.

# The names that `desk hook --install` gives to its tokens.
coding-agents: claude-code codex gemini opencode

# Agents' own tools, by connector and action. Any other action of these connectors is unknown.
# An entry is an effect, or has `effect`, `args` (what the tool does with each) and `when`.
built-in:
  claude:
    Bash, Monitor: { args: { command: shell } }
    Read, NotebookRead:
      args: { file_path: reads, notebook_path: reads }
    Edit, MultiEdit, Write, NotebookEdit:
      args: { file_path: writes, notebook_path: writes }
    Grep:
      effect: read
      args: { path: searches, file_path: searches, glob: picks, pattern: seeks }
    Glob, LS: { effect: read, args: { path: reads, pattern: picks } }
    LSP: { effect: read, args: { filePath: reads } }
    WebFetch: { args: { url: url } }
    WebSearch: fetch
    ListMcpResourcesTool, ListMcpResources, WaitForMcpServers: read
    ReadMcpResourceTool, ReadMcpResource: { effect: read, args: { uri: reads } }
    ToolSearch, MCPSearch, Skill, SlashCommand, AskUserQuestion, StructuredOutput: read
    TodoRead, TaskGet, TaskList, TaskOutput, BashOutput, AgentOutputTool, CronList, ListAgents, Sleep: read
    TodoWrite, TaskCreate, TaskUpdate, EnterPlanMode, ExitPlanMode, EnterWorktree: edit
    TeamCreate, TeamDelete, Teammate, SendMessage, SendUserMessage, PushNotification: edit
    SendUserFile: { effect: edit, args: { files: reads, file_path: reads } }
    # These start something that makes its own calls, each of which is judged.
    Workflow, CronCreate, CronDelete, ScheduleWakeup, TaskStop, KillShell, KillBash: run
    Agent, Task: { effect: run, when: { isolation=remote: outside } }
    ExitWorktree: { effect: edit, when: { discard_changes=true: destroy } }
  codex:
    Bash: { args: { command: shell } }
    apply_patch: { args: { command: patches } }
    view_image: { args: { path: reads } }
    web_search, webrun: fetch
    list_mcp_resources, list_mcp_resource_templates, tool_search, request_user_input: read
    read_mcp_resource: { effect: read, args: { uri: reads } }
    update_plan: edit
    # A hook is given a tool's namespace and its name as one word: clockcurr_time.
    "{,clock}{curr_time,sleep}, wait, wait_for_environment, environment_info, get_context_remaining": read
    get_goal, list_agent_models, list_available_plugins_to_install, codex_settingslist: read
    "{memories,skills}{list,read,search}, history{list_windows,list_items,read_item,search_contents}": read
    "notes{list_files_by_prefix,read_file,search_contents}, request_user_input_async": read
    "notes{append_to_file,write_file}, memoriesadd_ad_hoc_note, create_goal, update_goal, new_context": edit
    send_message_to_user_async, send_user_message_async, report_agent_job_result: edit
    "{,collaboration,multi_agent_v1}{{spawn,wait,resume,interrupt,stop,close}_agent,list_agents}": run
    "{,collaboration,multi_agent_v1}{send_input,send_message,followup_task}": run
    # The board on which a session's agents write to each other.
    "{,collaboration}{get_channels,list_threads,search_posts,read_thread,read_post}": read
    "collaboration{create_channel,post,subscribe,unsubscribe}": edit
  gemini:
    run_shell_command: { args: { command: shell } }
    read_file: { args: { file_path: reads } }
    write_file, replace: { args: { file_path: writes } }
    grep_search, search_file_content:
      effect: read
      args:
        {
          dir_path: searches,
          include: picks,
          include_pattern: picks,
          pattern: seeks,
        }
    glob, list_directory:
      { effect: read, args: { dir_path: reads, pattern: picks } }
    web_fetch: { args: { prompt: links, url: url } }
    google_web_search: fetch
    ask_user, activate_skill, get_internal_docs, list_background_processes, read_background_output: read
    write_todos, update_topic, enter_plan_mode, exit_plan_mode, complete_task: edit
    "tracker_{get_task,list_tasks,visualize}": read
    "tracker_{create_task,update_task,add_dependency}": edit
    invoke_agent, codebase_investigator, cli_help: run
  opencode:
    bash: { args: { command: shell } }
    read, lsp: { args: { filePath: reads } }
    edit, write: { args: { filePath: writes } }
    apply_patch, patch: { args: { patchText: patches } }
    grep:
      { effect: read, args: { path: searches, include: picks, pattern: seeks } }
    glob, list: { effect: read, args: { path: reads, pattern: picks } }
    webfetch: { args: { url: url } }
    websearch, codesearch: fetch
    todoread, skill, question, invalid: read
    todowrite, plan_enter, plan_exit: edit
    task: run

# Every other tool is judged by the words of its name.
verbs:
  read: >-
    get list search find read view show describe lookup look retrieve inspect count
    browse explain compare grep glob query check peek think wait recall
    analyze analyse diagnose discover explore detect locate estimate calculate summarize
    geocode ls tail diff
  fetch: fetch navigate scrape crawl
  install: install
  share: >-
    create add update edit write set put patch insert upsert append modify change replace
    rename move copy save store upload attach import send reply forward notify invite
    assign unassign mark resolve close reopen submit link unlink subscribe unsubscribe
    follow unfollow star pin react join leave claim register enable disable toggle lock
    unlock start stop pause resume sync apply fork clone duplicate generate make manage
    transition reject decline dismiss acknowledge ack snooze mute convert reorder
    alter rewrite refresh rebuild reindex bump retry rerun switch sort increment mutate mutation consume pop dequeue configure fix complete finish share book
    comment post commit tag label draft schedule review request message
  ship: >-
    publish promote approve accept pay charge capture transfer withdraw buy sell sale deposit shutdown rollback
    revert migrate restart reboot scale provision grant rotate restore
    merge deploy redeploy release push refund payout payment purchase order trade migration deployment
  destroy: >-
    delete remove drop destroy purge wipe erase truncate clear reset terminate kill
    revoke cancel archive trash discard prune flush uninstall ban kick overwrite evict expire rm del
  # Sentry's Seer is a paid agent, which analyze_issue_with_seer starts.
  unknown: >-
    execute exec eval evaluate invoke call trigger dispatch click press fill download
    export open use do perform handle process run empty squash compact seer

# These may also name what is read: get_merge_request, list_comment_threads, pull_request_read.
nouns: >-
  comment post commit tag label draft schedule review request message link change patch
  merge deploy release push refund payout payment purchase order trade migration deployment
  charge transfer run process call trigger open store book fork star pin archive export
  import install sync transition lock

# After one of these, any verb names what is read: find_duplicate, get_download_status.
getters: get find describe retrieve inspect
# Except for these, and those that destroy: find_replace.
plain-verbs: create add modify replace write send set put insert upsert append
# These are no verbs, so a name such as deployment_status only reads.
plain-nouns: deployment migration payment payout sale

# A name with no verb that ends in one of these only reads: browser_snapshot, git_status.
views: >-
  snapshot screenshot status info log logs diff docs documentation diagnostics stats
  summary details history overview schema metadata context help health whoami version
  definition references hover symbols outline tree thinking sequentialthinking
  top usage metrics statistics insights analytics quota exists ping guide reference examples
  blame coverage indexes size practices instructions doctor
# These may also make something, unless they are of a screen: vm_snapshot.
pictures: snapshot
screens: browser page take ui screen window app dom accessibility

# These verbs are nouns too, and a word before one of them, or before a view, could be a verb that
# is not listed: empty_list, squash_history. So that word must be a plural, or the server's name,
# or one of the subjects.
ambiguous-verbs: list search view check count query lookup look glob wait estimate tail diff
subjects: >-
  browser page console network take git github gitlab ide lsp web code file symbol project repo
  issue request task agent user my server service health api ctx mem memory semantic sequential
  documentation google notion jira confluence linear sentry aws
  account alert app application artifact asset atlas azure backend blob bucket calendar cargo cell
  certificate channel chart cloud collection commit component config configuration container content
  conversation cpu customer dashboard data database datasource db dependency deployment design device
  directory dns docker document domain drive email endpoint entity environment error event feature field
  firestore folder function gcp gmail graph helm image incident instance inventory invoice item job
  k8s knowledge kubectl kubernetes library mail maven member metric migration model module mr
  namespace node note notebook npm nuget org organization package paper payment pipeline pod policy pr
  product provider pypi record registry repository resource role route row rule session sheet site slack
  space sql storage subscription system table team template tenant terraform thread ticket tool topic
  vector vm volume webhook wiki workflow workspace
  mongodb redis postgres hub initial monitor sample advanced deep fulltext global hybrid keyword local quick regex similarity smart text

# Before a view, these subjects could be verbs: email_summary.
acting-subjects: email mail record note invoice package document chart monitor sample route

# Names that only read, whatever their verbs: the words of the name, or its last words.
reading: >-
  resolve-library-id resolve-library-uri query-docs query-documentation ask-question
  navigate-back console-messages network-request{,s} conversations-replies convert-time
  generate-{,*-}{types,typings,deeplink,locator} show-create-{table,view} resolve-*-doc-id open-nodes
  {validate,lint}-{,*-,*-*-}{config,configuration,schema,syntax,query,sql,graphql,yaml,json,lint,code,codeblocks,template,theme,workflow,node,diagram,expression,style}
  verify-{,*-}visible verify-value {tavily,firecrawl}-{extract,map} my-{,*-}{issues,tasks,items,tickets,projects}

# These sound like credentials in a tool's name, and are not.
no-credentials: >-
  {publishable,public,deploy,foreign,primary,translation,issue,project,tag,label,by}-key{,s}
  {design,count,color,theme,estimate}-tokens token-{count,usage,price}
