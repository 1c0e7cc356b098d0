export interface InitOptions {
  slack?: boolean;
  discord?: boolean;
  person?: string;
  timezone?: string;
  /** Undefined: pair at a terminal, if the person has no id yet. */
  pair?: boolean;
  wait: string;
  json?: boolean;
  slackBotToken?: string;
  slackAppToken?: string;
  slackUser?: string;
  slackChannel?: string;
  discordToken?: string;
  discordAppId?: string;
  discordUser?: string;
  discordChannel?: string;
}
