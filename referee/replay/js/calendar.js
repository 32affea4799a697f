// Asks the browser how languages write dates, for internal/date.

// A page's dates are often in another language than the one that it declares.
const COMMON_LANGUAGES = ['en', 'en-GB', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'nb', 'fi', 'pl', 'cs', 'ro', 'hu', 'tr', 'el', 'ru', 'uk'];

const knownCalendars = new Map();

function calendarOf(language) {
  if (knownCalendars.has(language)) return knownCalendars.get(language);
  const format = options => new Intl.DateTimeFormat(language, { ...options, calendar: 'gregory', timeZone: 'UTC' });
  const partOf = (formatter, type, time) => formatter.formatToParts(time).find(part => part.type === type)?.value ?? '';
  // Beside a day, many languages decline the month.
  const monthFormats = ['long', 'short'].flatMap(month => [format({ month }), format({ month, day: 'numeric' })]);
  const clock = format({ hour: 'numeric', hour12: true });
  const numeric = format({ year: 'numeric', month: 'numeric', day: 'numeric' }).formatToParts(0);
  const calendar = {
    order: numeric.filter(({ type }) => /^(year|month|day)$/.test(type)).map(({ type }) => type[0]).join(''),
    months: Array.from({ length: 12 }, (_, month) => [...new Set(monthFormats.map(formatter => partOf(formatter, 'month', Date.UTC(2001, month, 15))))]),
    am: partOf(clock, 'dayPeriod', Date.UTC(2001, 0, 1, 9)),
    pm: partOf(clock, 'dayPeriod', Date.UTC(2001, 0, 1, 15)),
  };
  knownCalendars.set(language, calendar);
  return calendar;
}

// The page's language decides, and the browser's locale where the page names none, or no region of the same language.
function languageOfDates(lang) {
  const isKnown = lang && Intl.DateTimeFormat.supportedLocalesOf(lang).length > 0;
  return !isKnown || navigator.language.startsWith(`${lang}-`) ? navigator.language : lang;
}

// The calendar for each language of the items, and those in which a month's name is looked up after that.
function calendarsFor(items) {
  const languages = [...new Set(items.map(({ lang }) => lang ?? ''))];
  const calendars = Object.fromEntries(languages.map(lang => [lang, calendarOf(languageOfDates(lang))]));
  const namesOwnMonth = ({ text, lang }) => text.toLowerCase().match(/\p{L}+/gu)?.some(word =>
    calendars[lang ?? ''].months.flat().some(name => name.toLowerCase().replace('.', '') === word)) ?? true;
  return { calendars, otherCalendars: items.every(namesOwnMonth) ? [] : [navigator.language, ...COMMON_LANGUAGES].map(calendarOf) };
}
