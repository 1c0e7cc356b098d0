// For each agent: how to run it without a terminal against the scripted model, and its tools' shapes.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { listHooks } from "../../../adapters/agent/hooks/codex/hooks-list.ts";

const KEY = "made-up-key";

export function put(file, value) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    typeof value === "string" ? value : JSON.stringify(value),
  );
}

const fromScript = (tool, input) => ({
  name: "exec",
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

/** `trust` does what a person does at the agent's prompt, in the test's own HOME. */
export const AGENTS = {
  "claude-code": {
    program: "claude",
    env: {
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    start: (url, server) => ({
      args: [
        ...["-p", "Go", "--allowedTools", "Bash,Write,mcp__files"],
        ...(server
          ? ["--mcp-config", JSON.stringify({ mcpServers: { files: server } })]
          : []),
      ],
      env: { ANTHROPIC_BASE_URL: url },
    }),
    interactive({ project, home }) {
      put(join(home, ".claude.json"), {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [KEY] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      });
      return ["--permission-mode", "default"];
    },
    ready: /for shortcuts|shift\+tab/,
    shell: (command) => ({ name: "Bash", input: { command } }),
    write: (file_path) => ({
      name: "Write",
      input: { file_path, content: "a\n" },
    }),
    mcp: (tool, input) => ({ name: `mcp__files__${tool}`, input }),
  },

  codex: {
    program: "codex",
    env: { MODEL_KEY: KEY },
    async trust({ project, home, env }) {
      const file = join(home, ".codex/config.toml");
      put(file, `[projects."${project}"]\ntrust_level = "trusted"\n`);
      for (const { key, currentHash } of await listHooks(project, env)) {
        appendFileSync(
          file,
          `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
        );
      }
    },
    start(url, server) {
      const settings = [
        'model_provider="scripted"',
        `model_providers.scripted={name="scripted",base_url="${url}/v1",env_key="MODEL_KEY",wire_api="responses"}`,
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
      ];
      if (server) {
        const { command, args, env } = server;
        const values = {
          command,
          args,
          required: true,
          startup_timeout_sec: 60,
        };
        for (const [name, value] of Object.entries(env))
          values[`env.${name}`] = value;
        for (const [name, value] of Object.entries(values))
          settings.push(`mcp_servers.files.${name}=${JSON.stringify(value)}`);
      }
      const flags = settings.flatMap((setting) => ["-c", setting]);
      return { args: ["exec", "-s", "workspace-write", ...flags, "Go"] };
    },
    interactive: ({ start }) => start.args.slice(3, -1),
    ready: /for shortcuts|context left|Ask Codex/,
    shell: (cmd) => fromScript("exec_command", { cmd }),
    write: (path) =>
      fromScript(
        "apply_patch",
        `*** Begin Patch\n*** Add File: ${path}\n+a\n*** End Patch`,
      ),
    mcp: (tool, input) => fromScript(`mcp__files__${tool}`, input),
  },

  gemini: {
    program: "gemini",
    env: { GEMINI_API_KEY: KEY },
    trust: ({ project, home }) =>
      put(join(home, ".gemini/trustedFolders.json"), {
        [project]: "TRUST_FOLDER",
      }),
    start(url, server, home) {
      const file = join(home, ".gemini/settings.json");
      put(file, {
        ...(existsSync(file) && JSON.parse(readFileSync(file, "utf8"))),
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: {
          enableAutoUpdate: false,
          enableAutoUpdateNotification: false,
        },
        mcpServers: server && { files: server },
      });
      return {
        // A fixed model spares the router's own requests.
        args: ["-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", "Go"],
        env: { GOOGLE_GEMINI_BASE_URL: url },
      };
    },
    interactive: ({ start }) => start.args.slice(0, -2),
    ready: /Type your message/,
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path) => ({
      name: "write_file",
      input: { file_path, content: "a\n" },
    }),
    mcp: (tool, input) => ({ name: `mcp_files_${tool}`, input }),
  },

  opencode: {
    program: "opencode",
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      // Or, with a plugin, it retries an npm install for over a minute.
      npm_config_offline: "true",
    },
    start(url, server) {
      const options = { baseURL: `${url}/v1`, apiKey: KEY };
      const config = {
        model: "local/scripted",
        share: "disabled",
        provider: {
          local: {
            npm: "@ai-sdk/anthropic",
            options,
            models: { scripted: {} },
          },
        },
        mcp: server && {
          files: {
            type: "local",
            command: [server.command, ...server.args],
            environment: server.env,
            timeout: 60_000,
          },
        },
      };
      return {
        args: ["run", "Go"],
        env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
      };
    },
    interactive: () => [],
    ready: /Ask anything/,
    shell: (command) => ({ name: "bash", input: { command } }),
    write: (filePath) => ({
      name: "write",
      input: { filePath, content: "a\n" },
    }),
    mcp: (tool, input) => ({ name: `files_${tool}`, input }),
  },
};
