// Finds secrets in what a person types: an answer, a reason or a note. This text never runs, so masks can be broader here.
import { merged, type Range } from "../text/range.ts";
import { secretsIn } from "./find.ts";
import { wordsOf } from "./names.ts";
import { isTarget, looksRandom, looksSecret, mustBeShown } from "./values.ts";
import { NAMES, QUESTIONS } from "./vocabulary.ts";

/** A word, without the quotes and the sentence's punctuation around it. */
const WORD = /[^\s"'`(]\S{0,4000}(?<![.,;:"'`)])/g;
/** A commit, or an id such as `cus_9s6XKzkNRiz8i3`. */
const ID = /^(?:[\da-f-]+|[a-z]{1,8}_\w+)$/;

const namesSecret = (text: string) =>
  text.split(/\s+/).some((word, at, words) => {
    const phrase = wordsOf(`${words[at - 1] ?? ""} ${word}`);
    return NAMES.credential.last.test(phrase) && !NAMES.shown.test(phrase);
  });

/** `question` is what the text answers, if anything. After "What is the password?", the whole answer is a secret. */
export function typedSecrets(text: string, question = ""): Range[] {
  const found = secretsIn(text);
  const isAskedFor =
    namesSecret(question) &&
    !QUESTIONS.choice.test(wordsOf(question.slice(0, 60)));
  const isReply = QUESTIONS.reply.test(wordsOf(text));
  const isBare = !isReply && !mustBeShown(text) && !text.includes("\n");
  if (isAskedFor && isBare && found.length === 0) return [[0, text.length]];

  const isAboutOne = namesSecret(question) || namesSecret(text);
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const isKnown = found.some(
      ([start, end]) => start < index + word.length && end > index,
    );
    if (isKnown || mustBeShown(word) || isTarget(word)) continue;
    const before = text.slice(Math.max(0, index - 40), index);
    const [, subject] = /(\S+ \S+|\S+)(?: is|:) ["'`]?$/.exec(before) ?? [];
    const isStated = namesSecret(subject ?? "") && /^\d{4,}$/.test(word);
    const isSecret = isAboutOne
      ? looksSecret(word)
      : looksRandom(word) && !ID.test(word);
    if (isSecret || isStated) found.push([index, index + word.length]);
  }
  return merged(found);
}
