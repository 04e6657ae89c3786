const WITH_VALUE = /^(-n|--namespace|--context|--kubeconfig)$/;
const JOINED = /^(-n.|--(namespace|context|kubeconfig)=)/;

/** kubectl takes its options before the subcommand too, so `-n team status` becomes `status -n team`. */
export function subcommandFirst(words: readonly string[]): string[] {
  let at = 0;
  for (let word = words[0] ?? ""; WITH_VALUE.test(word) || JOINED.test(word); word = words[at] ?? "")
    at += WITH_VALUE.test(word) ? 2 : 1;
  return [...words.slice(at, at + 1), ...words.slice(0, at), ...words.slice(at + 1)];
}
