// What translated conditions call. Each agrees with its namesake in CEL or in this package, and throws where that fails.

const nonDecreasing = numbers => numbers.every((number, i) => i === 0 || number >= numbers[i - 1]);

const nonIncreasing = numbers => numbers.every((number, i) => i === 0 || number <= numbers[i - 1]);

const unique = items => new Set(items).size === items.length;

const subset = (items, of) => items.every(item => of.includes(item));

const sum = numbers => round(numbers.reduce((total, number) => total + number, 0));

const near = (a, b, tolerance) => round(Math.abs(a - b)) <= tolerance;

// The values whose modified z-score is above 3.5. If most are equal, the mean deviation stands in for the MAD.
function outliers(numbers) {
  if (numbers.length < 5) return [];
  const median = list => {
    const sorted = [...list].sort((a, b) => a - b);
    return (sorted[(list.length - 1) >> 1] + sorted[list.length >> 1]) / 2;
  };
  const middle = median(numbers);
  const deviations = numbers.map(number => Math.abs(number - middle));
  const mean = deviations.reduce((total, deviation) => total + deviation / numbers.length, 0);
  const spread = median(deviations) / 0.6745 || 1.253314 * mean;
  return numbers.filter((_, i) => deviations[i] > 3.5 * spread);
}

// Drops the noise of binary fractions: nine decimal places, or as many as fit in fifteen digits. A half goes to even.
function round(number) {
  if (!(Math.abs(number) < 1e21)) return number;
  const places = Math.max(0, Math.min(9, 15 - Math.abs(number).toFixed(0).length));
  const digits = number.toFixed(100);
  const [kept, rest] = [digits.slice(0, places - 100), digits.slice(places - 100)];
  return Number(/^50*$/.test(rest) && /[02468]\.?$/.test(kept) ? kept : number.toFixed(places));
}

function noAnswer(reason) {
  throw new Error(`The condition has no answer: ${reason}`);
}

const divide = (a, b) => (b === 0 ? noAnswer('it divides by zero') : a / b);

const remainder = (a, b) => (b === 0 ? noAnswer('it divides by zero') : a % b);

const itemAt = (list, index) => (Number.isInteger(index) && index in list ? list[index] : noAnswer(`there is no item ${index}`));

const equal = (a, b) => JSON.stringify(a) === JSON.stringify(b);

const isAmong = (item, list) => list.some(other => equal(item, other));

// True if one test is, even where another has no answer.
function anyOf(items, isTrue = item => item()) {
  let failure;
  for (const item of items) {
    try {
      if (isTrue(item)) return true;
    } catch (error) {
      failure ??= error;
    }
  }
  if (failure) throw failure;
  return false;
}

// False if one test is, even where another has no answer.
const allOf = (items, isTrue = item => item()) => !anyOf(items, item => !isTrue(item));

// Orders texts by code point.
const compareTexts = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

const lowerAscii = text => text.replace(/[A-Z]/g, letter => letter.toLowerCase());

const upperAscii = text => text.replace(/[a-z]/g, letter => letter.toUpperCase());

const trim = text => text.replace(/^\p{White_Space}+|\p{White_Space}+$/gu, '');

const split = (text, separator) => (separator ? text.split(separator) : [...text]);

const replace = (text, old, by) => (old ? text.split(old) : ['', ...text, '']).join(by);

function substring(text, start, end = [...text].length) {
  const fits = Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start <= end && end <= [...text].length;
  return fits ? [...text].slice(start, end).join('') : noAnswer(`the text has no part from ${start} to ${end}`);
}

const charAt = (text, index) => substring(text, index, Math.min(index + 1, [...text].length));

const indexOf = (text, part) => (text.includes(part) ? [...text.slice(0, text.indexOf(part))].length : -1);

const textToNumber = text => (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : noAnswer(`${text} is no number`));

const textToWhole = text => (/^[+-]?\d+$/.test(text) ? Number(text) : noAnswer(`${text} is no whole number`));

// From a million, and below 0.0001, a condition writes a number with an exponent.
function numberToText(number) {
  const [digits, exponent] = number.toExponential().split('e');
  return exponent >= -4 && exponent < 6 ? String(number) : `${digits}e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`;
}
