// Package agreement has the tests that compare Referee's locators and matchers with Playwright's own. They need Node,
// and run in `make test-node`.
package agreement
