// Package browsertest drives a real Chromium through the pages, as a person would. Every method ends the test when it fails.
package browsertest

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"referee/referee/replay"
)

// patience bounds each action. It is long because it only matters when a test is about to fail.
const patience = time.Minute

// Browser is a Chromium that ends with its test.
type Browser struct {
	rod *rod.Browser
}

// Start launches the installed Chromium.
func Start(t *testing.T) *Browser {
	t.Helper()
	binary, err := replay.FindBrowser("")
	check(t, "finding a browser", err)
	// rod's own place for profiles belongs to whichever user of the machine came first.
	profile, err := os.MkdirTemp("", "referee-profile-")
	check(t, "making the browser's profile", err)
	process := launcher.New().Bin(binary).UserDataDir(profile).Leakless(false).NoSandbox(os.Geteuid() == 0)
	address, err := process.Launch()
	check(t, "starting the browser", err)
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	if err := browser.Connect(); err != nil {
		process.Kill()
		t.Fatalf("connecting to the browser: %v", err)
	}
	t.Cleanup(func() {
		if browser.Close() != nil {
			process.Kill()
		}
		process.Cleanup()
	})
	return &Browser{browser}
}

// Tab is one person's window, with cookies of its own.
type Tab struct {
	// Page is there for what the methods do not cover.
	Page *rod.Page
	t    *testing.T
}

// NewTab opens an empty tab of 1280 by 800 pixels.
func (b *Browser) NewTab(t *testing.T) *Tab {
	t.Helper()
	private, err := b.rod.Incognito()
	check(t, "making a browser context", err)
	page, err := private.Page(proto.TargetCreateTarget{})
	check(t, "opening a tab", err)
	tab := &Tab{page, t}
	tab.Resize(1280, 800)
	return tab
}

// Resize sets the size of the page in CSS pixels.
func (tab *Tab) Resize(width, height int) {
	tab.t.Helper()
	size := &proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}
	check(tab.t, "resizing", tab.patient().SetViewport(size))
}

// DisableScripts keeps the pages' own scripts from loading.
func (tab *Tab) DisableScripts() {
	tab.t.Helper()
	// Turning the engine off would also stop the timers that the driver waits with.
	check(tab.t, "watching the network", proto.NetworkEnable{}.Call(tab.patient()))
	check(tab.t, "blocking scripts", proto.NetworkSetBlockedURLs{Urls: []string{"*.js"}}.Call(tab.patient()))
}

// Open loads a page.
func (tab *Tab) Open(address string) {
	tab.t.Helper()
	tab.navigate(func() { check(tab.t, "opening "+address, tab.patient().Navigate(address)) })
}

// Click clicks the first link, button, label or summary whose text starts with the words.
func (tab *Tab) Click(words string) {
	tab.t.Helper()
	element, err := tab.patient().ElementR("a, button, label, summary", `^\s*`+regexp.QuoteMeta(words))
	check(tab.t, "finding "+words, err)
	// Rod's own Click takes a link that is stretched over its row for one that is covered.
	check(tab.t, "scrolling to "+words, element.ScrollIntoView())
	shape, err := element.Shape()
	check(tab.t, "locating "+words, err)
	point := shape.OnePointInside()
	if point == nil {
		tab.t.Fatalf("%s is not visible", words)
	}
	check(tab.t, "pointing at "+words, tab.Page.Mouse.MoveTo(*point))
	check(tab.t, "clicking "+words, tab.Page.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

// Follow clicks as Click does, and waits for the page that this leads to.
func (tab *Tab) Follow(words string) {
	tab.t.Helper()
	tab.navigate(func() { tab.Click(words) })
}

// Fill replaces the content of the control that has the name.
func (tab *Tab) Fill(name, text string) {
	tab.t.Helper()
	control, err := tab.patient().Element(`[name="` + name + `"]`)
	check(tab.t, "finding the field "+name, err)
	check(tab.t, "selecting the field "+name, control.SelectAllText())
	check(tab.t, "filling the field "+name, control.Input(text))
}

// Sees waits until an element that matches the CSS selector shows the text.
func (tab *Tab) Sees(selector, text string) {
	tab.t.Helper()
	shows := rod.Eval(`(selector, text) => [...document.querySelectorAll(selector)].some(e => e.innerText.includes(text))`, selector, text)
	if err := tab.patient().Wait(shows); err != nil {
		tab.t.Fatalf("waiting for %q in %s: %v\nThe page says:\n%s", text, selector, err, tab.Eval(`document.body.innerText`))
	}
}

// Eval returns the value of a JavaScript expression, as a string.
func (tab *Tab) Eval(expression string) string {
	tab.t.Helper()
	result, err := tab.patient().Eval(`async () => String(await (` + expression + `))`)
	check(tab.t, "evaluating "+expression, err)
	return strings.TrimSpace(result.Value.Str())
}

// Back goes to the page before, and waits until it has loaded.
func (tab *Tab) Back() {
	tab.t.Helper()
	// The browser is asked, since a script that goes back may lose its page before it has answered.
	history, err := proto.PageGetNavigationHistory{}.Call(tab.patient())
	check(tab.t, "reading the history", err)
	before := proto.PageNavigateToHistoryEntry{EntryID: history.Entries[history.CurrentIndex-1].ID}
	tab.navigate(func() { check(tab.t, "going back", before.Call(tab.patient())) })
}

// Reload loads the page again, and sends its form again if it came of one.
func (tab *Tab) Reload() {
	tab.t.Helper()
	tab.navigate(func() { check(tab.t, "reloading", proto.PageReload{}.Call(tab.patient())) })
}

// FollowTwice sends a button's form twice at once, as a double click does, and shows the second answer.
func (tab *Tab) FollowTwice(words string) {
	tab.t.Helper()
	button, err := tab.patient().ElementR("button", `^\s*`+regexp.QuoteMeta(words))
	check(tab.t, "finding "+words, err)
	tab.navigate(func() {
		_, err = button.Eval(`function () {
			const body = new URLSearchParams(new FormData(this.form, this));
			fetch(this.form.action, { method: "POST", body, keepalive: true, redirect: "manual", headers: { "Content-Type": "application/x-www-form-urlencoded" } });
			this.click();
		}`)
		check(tab.t, "clicking "+words, err)
	})
}

// SeesInWindow is Sees for an element that lies wholly within the window, with nothing over its middle.
func (tab *Tab) SeesInWindow(selector, text string) {
	tab.t.Helper()
	shows := rod.Eval(`(selector, text) => [...document.querySelectorAll(selector)].some(element => {
		const box = element.getBoundingClientRect();
		return element.innerText.includes(text) && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth &&
			element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})`, selector, text)
	if err := tab.patient().Wait(shows); err != nil {
		tab.t.Fatalf("waiting for %q in %s within the window: %v\nThe page says:\n%s", text, selector, err, tab.Eval(`document.body.innerText`))
	}
}

func (tab *Tab) navigate(act func()) {
	tab.t.Helper()
	page := tab.patient()
	loaded := page.WaitEvent(&proto.PageLoadEventFired{})
	act()
	loaded()
	check(tab.t, "waiting for the page to load", page.GetContext().Err())
}

func (tab *Tab) patient() *rod.Page { return tab.Page.Timeout(patience) }

func check(t *testing.T, doing string, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s: %v", doing, err)
	}
}
