/** There is no Java here: a class is either one of Hadoop's that is built in, or refused by name. */
import { refusal } from "./arguments.ts";

/** What one of Hadoop's classes stands for, by its name with or without its package. */
export function builtIn<Meaning>(where: string, name: string, known: Record<string, Meaning>): Meaning {
  const ownName = name.replace(/^org\.apache\.hadoop\.([a-z]+\.)*/, "");
  const entry = Object.entries(known).find(([knownName]) => knownName === ownName);
  if (entry) return entry[1];
  const choices = Object.keys(known).join(", ");
  throw refusal(`${where}: the Java class ${name} cannot run here. Built in are Hadoop's ${choices}.`);
}

/** Such as com.example.WordMapper, but not count.R or Map.py. */
export function looksLikeClass(text: string): boolean {
  return /^([a-z_]\w*\.)+[A-Z][\w$]*[a-z][\w$]*$/.test(text);
}
