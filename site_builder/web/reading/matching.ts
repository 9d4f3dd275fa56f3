/** Finds words in a text, whatever their case and accents. */

export type Span = [start: number, end: number];

/** Letter for letter, so that a place in the result is the same place in the text. */
export function folded(text: string): string {
  return text.replace(/[^\p{ASCII}]|[A-Z]/gu, (letter) => {
    const plain = letter.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();
    return letter === "’" ? "'" : plain.length === letter.length ? plain : letter;
  });
}

/** Where the query stands in the text: whole, or else each of its words. Empty if one is missing. */
export function findWords(foldedText: string, query: string): Span[] {
  const words = folded(query.normalize()).split(/\s+/).filter(Boolean), phrase = words.join(" ");
  const spans = (phrase && foldedText.includes(phrase) ? [phrase] : words).map((word): Span => {
    const start = foldedText.indexOf(word);
    return [start, start + word.length];
  });
  return spans.some(([start]) => start < 0) ? [] : spans.sort(([a], [b]) => a - b);
}
