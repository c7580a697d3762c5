// Ranks skills for a task. The site's copy ends with the index, which search_index.h describes.
//
// Each word of the task stands for a term: the one that is spelled so, or else the nearest, which
// counts for less. A skill's score is the sum of its impacts for those terms, the rare ones weighing
// most, and it gains for having its name said.
"use strict";
/* exported Search */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const RARITY_SATURATION = 20; // so that one rare word does not outweigh the rest
const CHARACTER_WEIGHT = 0.1; // of one character in a script without spaces, beside a pair
const LIKENESS = { inflection: 0.9, beginning: 0.6, slip: 0.6 };
const NAME_WEIGHT = 0.5; // of the best score
const LEAST_SHARE = 0.25; // of the best score, for a skill to be listed
const MAX_WORDS = 200;
const MAX_GUESSES = 12; // the commonest terms that one word may stand for
const PATH_PART_LENGTH = 3; // the shortest text that finds a skill by being part of its id or name
const SLIP_LENGTH = 4; // the shortest word in which a slip is forgiven
const SLIP_RARITY = 22; // a word this rare may be a slip that the library made too
const KNOWN_WORD_DOUBT = 0.4; // of a guess, where the word is also right as it stands

const UNSPACED = "\\u0e00-\\u0eff\\u1000-\\u11ff\\u1780-\\u17ff\\u3005-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7ff\\u{20000}-\\u{323af}";
const WORD = new RegExp(
  `((?:(?=\\p{L})[${UNSPACED}]\\p{M}*)+)|\\b[a-z](?:\\+\\+|#(?!\\w))|(?:(?![${UNSPACED}])[\\p{L}\\p{Nd}]\\p{M}*)+`, "giu");

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

// Each word with its weight. Overlapping pairs stand in for the words that nothing sets apart.
function wordsOf(text) {
  const words = [];
  for (const [word, unspaced] of text.normalize("NFKC").matchAll(WORD)) {
    const characters = unspaced?.match(/\p{L}\p{M}*/gu) ?? [word];
    if (characters.length === 1) words.push([fold(word), 1]);
    else characters.forEach((character, i) => {
      words.push([fold(character), CHARACTER_WEIGHT]);
      if (i) words.push([fold(characters[i - 1] + character), 1]);
    });
  }
  return words.slice(0, MAX_WORDS);
}

// Crude, but it only has to join forms that the library does not use to one that it does.
const rootOf = (word) =>
  word.replace(/(?<=...)(ations?|ings?|ie[sd]|e[sd]|ers?|ly|[sye])$/, "").replace(/(.)\1$/, "$1");

// One letter more, fewer or other, or two that changed places.
function isSlip(a, b) {
  if (Math.abs(a.length - b.length) > 1 || (a[0] !== b[0] && a[a.length - 1] !== b[b.length - 1])) return false;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const agree = (i, j) => a.slice(start + i) === b.slice(start + j);
  const swapped = a[start] === b[start + 1] && a[start + 1] === b[start];
  return agree(1, 1) || agree(1, 0) || agree(0, 1) || (swapped && agree(2, 2));
}

const digitValues = new Uint8Array(128).map((_, code) => DIGITS.indexOf(String.fromCharCode(code)));
const rarityOf = (term) => digitValues[term.charCodeAt(0)];
const isFarCommoner = (term, other) => term && rarityOf(term) < 0.6 * rarityOf(other);

// Calls `visit` with each skill that has the term, and what the term adds to its score.
function eachPosting(term, visit) {
  const digit = (at) => digitValues[term.charCodeAt(at)];
  const weight = rarityOf(term) / (rarityOf(term) + RARITY_SATURATION);
  for (let at = 1, skill = -1; at < term.length; at += 2) {
    let scale = 1;
    for (; digit(at) >= 32; at++, scale *= 32) skill += (digit(at) - 32) * scale;
    skill += digit(at) * scale + 1;
    visit(skill, weight * digit(at + 1));
  }
}

class Search {
  constructor(skills, index) {
    this.skills = skills;
    this.terms = new Map(); // from each spelling to its term's digits
    this.guesses = new Map(); // from a word to what `meaningsOf` gave
    for (const line of index.split("\n")) {
      const [spellings, term] = line.split("\t");
      const folded = /[^ -~]/.test(spellings) ? fold(spellings) : spellings;
      for (const spelling of folded.split(" ")) this.terms.set(spelling, term);
    }
    this.spellings = [...this.terms.keys()];
    this.paths = skills.map(([name, id]) => fold(`${id}\n${name}`));
    this.names = skills.map(([name]) => this.readName(name));
  }

  readName(name) {
    const words = wordsOf(name).map(([word]) => word);
    const terms = words.map((word) => this.terms.get(word)).filter(Boolean);
    return { whole: words.join(" "), terms, rarity: sum(terms.map(rarityOf)) || 1 };
  }

  // The other terms that a word may stand for, each with its likeness, the likeliest first.
  guess(word, isUnfinished) {
    const exact = this.terms.get(word);
    const root = rootOf(word);
    const found = new Map();
    const add = (spelling, likeness) => {
      const term = this.terms.get(spelling);
      const isLikely = !exact || likeness === LIKENESS.beginning || isFarCommoner(term, exact);
      if (term && term !== exact && isLikely) found.set(term, Math.max(likeness, found.get(term) ?? 0));
    };
    for (const spelling of this.spellings) {
      if (spelling.startsWith(root) && rootOf(spelling) === root) add(spelling, LIKENESS.inflection);
      if (isUnfinished && spelling.startsWith(word)) add(spelling, LIKENESS.beginning);
      else if (word.length >= SLIP_LENGTH && isSlip(word, spelling)) add(spelling, LIKENESS.slip);
    }
    const likeliest = [...found].sort((a, b) => b[1] - a[1] || rarityOf(a[0]) - rarityOf(b[0]));
    return likeliest.slice(0, MAX_GUESSES);
  }

  // A finished word that the library often uses means itself. Any other is guessed at too.
  meaningsOf(word, isUnfinished) {
    const exact = this.terms.get(word);
    if (!isUnfinished && (exact === "" || (exact && rarityOf(exact) < SLIP_RARITY))) return exact ? [[exact, 1]] : [];
    const key = isUnfinished ? word : `${word} `;
    if (!this.guesses.has(key)) this.guesses.set(key, this.guess(word, isUnfinished));
    const guesses = this.guesses.get(key);
    if (exact === undefined) return guesses;
    const doubted = guesses.map(([term, likeness]) => [term, likeness * KNOWN_WORD_DOUBT]);
    return exact ? [[exact, 1], ...doubted] : doubted;
  }

  // Each word counts once for a skill, by its best meaning. `said` takes the likeness of each term.
  scoreWords(task, said) {
    const scores = new Float32Array(this.skills.length);
    const words = wordsOf(task);
    const unfinished = /[\p{L}\p{Nd}]$/u.test(task) && words.at(-1)?.[0];
    for (const [word, weight] of new Map(words)) {
      const best = new Float32Array(scores.length);
      for (const [term, likeness] of this.meaningsOf(word, word === unfinished)) {
        said.set(term, Math.max(likeness, said.get(term) ?? 0));
        eachPosting(term, (skill, score) => (best[skill] = Math.max(best[skill], likeness * score)));
      }
      best.forEach((score, skill) => (scores[skill] += weight * score));
    }
    return scores;
  }

  // A score for each skill, in the catalog's order; 0 for one that is not worth listing.
  rank(task, isOffered) {
    const said = new Map();
    const scores = this.scoreWords(task, said);
    const best = () => scores.reduce((a, b) => Math.max(a, b), 0);
    const bonus = NAME_WEIGHT * best() || 1;
    const typed = fold(task.trim());
    const whole = wordsOf(task).map(([word]) => word).join(" ");
    this.names.forEach((name, skill) => {
      const held = sum(name.terms.map((term) => rarityOf(term) * (said.get(term) ?? 0)));
      scores[skill] += bonus * (whole && name.whole === whole ? 2 : (held / name.rarity) ** 2);
    });
    this.paths.forEach((path, skill) => {
      if (typed.length >= PATH_PART_LENGTH && path.includes(typed)) scores[skill] += bonus;
    });
    this.skills.forEach(([, , successor], skill) => {
      if (successor !== undefined) scores[successor] = Math.max(scores[successor], scores[skill] * 1.01);
    });
    isOffered?.forEach((offered, skill) => (scores[skill] *= offered));
    const least = LEAST_SHARE * best();
    return scores.map((score) => (score < least ? 0 : score));
  }
}
