import type { ReaderName } from "../../catalogue/entry.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { worksHere } from "../files.ts";
import { awk } from "./awk.ts";
import { container } from "./container.ts";
import { copy, move, tar } from "./copy.ts";
import { curl } from "./curl.ts";
import { mysql, psql, sqlite } from "./database.ts";
import { find, xargs } from "./find.ts";
import { ghApi } from "./gh-api.ts";
import {
  gitCheckout,
  gitConfig,
  gitDiscards,
  gitFetch,
  gitPush,
  gitSettings,
  gitShow,
  gitSwitches,
  gitWorktree,
} from "./git.ts";
import { kill, killFound } from "./kill.ts";
import { interpreter, joinedWords, open, variables } from "./processes.ts";
import { search } from "./search.ts";
import { sed } from "./sed.ts";
import { fileServer } from "./server.ts";

/** Adds the effects that the catalogue cannot express as data. */
type Reader = (command: Command, args: Arguments) => void;

export const READER_BY_NAME: Record<ReaderName, Reader> = {
  awk,
  container,
  copy,
  curl,
  "file-server": fileServer,
  find,
  "gh-api": ghApi,
  "git-checkout": gitCheckout,
  "git-config": gitConfig,
  "git-discards": gitDiscards,
  "git-fetch": gitFetch,
  "git-push": gitPush,
  "git-settings": gitSettings,
  "git-show": gitShow,
  "git-switches": gitSwitches,
  "git-worktree": gitWorktree,
  interpreter,
  "joined-words": joinedWords,
  kill,
  "kill-found": killFound,
  move,
  mysql,
  open,
  psql,
  // Restoring packages is a `fetch`, but it also fills the working folder.
  restore: worksHere,
  search,
  sed,
  sqlite,
  tar,
  variables,
  xargs,
};
