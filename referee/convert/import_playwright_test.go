package convert_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/convert"
)

const traceStart = `{"version":10,"type":"context-options","browserName":"chromium","title":"a.spec.js:1 › adds","options":{"baseURL":"http://localhost:3000"}}
{"type":"before","callId":"1","startTime":1,"class":"Frame","method":"goto","params":{"url":"/login"}}
`

const failedExpect = `{"type":"before","callId":"9","startTime":9,"class":"Frame","method":"expect","params":{"selector":"b","expression":"to.be.visible"}}
{"type":"after","callId":"9","error":{"message":"Expect failed"}}
`

func zipOf(t testing.TB, write func(add func(name string) io.Writer)) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	write(func(name string) io.Writer {
		entry, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		return entry
	})
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func stepsOf(t *testing.T, imported convert.Imported) string {
	t.Helper()
	var b models.Bundle
	if err := json.Unmarshal(imported.Bundle, &b); err != nil {
		t.Fatal(err)
	}
	var steps []string
	for _, step := range b.Steps {
		steps = append(steps, step.String())
	}
	return strings.Join(steps, " | ")
}

func sessionOf(calls ...string) []byte {
	var session strings.Builder
	for _, code := range calls {
		fmt.Fprintf(&session, "\n### Tool call: browser_do\n- Args\n```json\n{}\n```\n- Result\n```json\n{\"code\": %q, \"page\": \"- Page URL: https://shop.example/home\"}\n```\n", code)
	}
	return []byte(session.String())
}

func TestNoPasswordGetsThrough(t *testing.T) {
	const password = `Tu'lip "42"`
	typed := func(call, method, params string) string {
		return fmt.Sprintf(`{"type":"before","callId":%q,"startTime":%s,"class":%s,"params":{%s%q}}`+"\n", call, call, method, params, password)
	}
	const enter = `{"type":"before","callId":"5","startTime":5,"class":"Page","method":"keyboardPress","params":{"key":"Enter"}}` + "\n"
	inCode := fmt.Sprintf("await page.getByLabel('Password').fill(%q); await page.getByRole('button', { name: 'Show' }).click();", password)
	for name, file := range map[string]string{
		"by the log": traceStart + typed("2", `"Frame","method":"fill"`, `"selector":"#word","value":`) +
			`{"type":"log","callId":"2","message":"  locator resolved to <input id=\"word\" type=\"password\"/>"}` + "\n" + enter + failedExpect,
		"by a snapshot, typed at the focus": traceStart + typed("2", `"Page","method":"keyboardType"`, `"text":`) +
			fmt.Sprintf(`{"type":"frame-snapshot","snapshot":{"callId":"2","html":["FORM",{},["INPUT",{"__playwright_value_":%q,"type":"password"}]]}}`, password) + "\n" + enter + failedExpect,
		"by its name":        string(sessionOf("await page.goto('https://shop.example/login');", inCode, "await page.keyboard.press('Enter');", "await page.reload();")),
		"by the environment": "page.goto('/login'); page.locator('#a').fill(process.env['WORD']); page.getByText('Go').click(); page.goto('/')",
	} {
		t.Run(name, func(t *testing.T) {
			wanted := convert.Import{Project: models.NewProject("https://shop.example"), Rule: "no-js-error"}
			_, err := wanted.Playwright([]byte(file))
			if err == nil || !strings.Contains(err.Error(), "types a password") || strings.Contains(err.Error(), "lip") {
				t.Errorf("with no account, got %v", err)
			}
			wanted.Account, wanted.Project.Accounts = "sam", map[string]models.Account{"sam": {}}
			imported, err := wanted.Playwright([]byte(file + "\n"))
			if said := fmt.Sprint(string(imported.Bundle), imported.Warnings, err); strings.Contains(said, "lip") || !strings.Contains(said, "are the login") {
				t.Errorf("with an account, got %s", said)
			}
		})
	}

	login := "page.goto('/login'); " + inCode + " page.keyboard.press('Enter');"
	for rest, want := range map[string]string{
		"page.getByLabel('New password').fill('another')":          "after the login",
		fmt.Sprintf("page.goto('/?p=' + %q)", "Tu%27lip+%2242%22"): "also stands in",
		fmt.Sprintf("page.getByText(%q).click()", password):        "also stands in",
	} {
		_, err := convert.Import{Project: models.NewProject(""), Rule: "no-js-error", Account: "sam"}.Playwright([]byte(login + rest))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "lip") {
			t.Errorf("%s: got %v, want %q", rest, err, want)
		}
	}
}

func TestASessionIsReadAsPeopleSaveIt(t *testing.T) {
	clean := sessionOf("await page.goto('https://shop.example/list?a=1');", "await page.screenshot();", "await page.evaluate('1');",
		"await page.getByLabel('Passport').fill('é');", "await expect(page).toHaveURL('https://shop.example/home');")
	for _, file := range [][]byte{clean, append([]byte("\xef\xbb\xbf"), bytes.ReplaceAll(clean, []byte("\n"), []byte(" \r\n"))...)} {
		wanted := convert.Import{Project: models.NewProject("")}
		if _, err := wanted.Playwright(file); err == nil || !strings.Contains(err.Error(), "give a rule") {
			t.Errorf("with no rule, got %v", err)
		}
		wanted.Rule = "no-js-error"
		imported := must(wanted.Playwright(file))(t)
		if got := stepsOf(t, imported); got != `goto /list?a=1 | fill getByLabel('Passport') "é" | expect(page).toHaveURL('/home')` {
			t.Errorf("the steps are %s", got)
		}
		wantTexts(t, strings.Join(imported.Warnings, "\n"), "Call 2 (browser_do) only reads", "evaluate has no meaning")
	}
}

func TestAScriptIsImportedWithItsOwnExpects(t *testing.T) {
	imported := must(convert.Import{Project: models.NewProject("")}.Playwright([]byte(
		"test('adds', async ({ page }) => { await page.goto('/'); await expect(page).toHaveTitle('Shop') })")))(t)
	wantTexts(t, string(imported.Bundle), `"title": "adds"`, `"matcher": "toHaveTitle('Shop')"`, `"condition": "expect1 == `)
}

func TestRefsAreResolvedFromTheSnapshot(t *testing.T) {
	const tree = `- main [ref=e1]:
  - 'button "Pay: now" [ref=e2] [cursor=pointer]'
  - generic [ref=e3]: Open menu
  - row "Hose Add" [ref=e4]:
    - button "Add" [ref=e5]
  - row "Rake Add" [ref=e6]:
    - button "Add" [ref=e7]
  - button "Close" [ref=e8]
  - button "Close" [ref=e9]
  - generic [ref=e10]
  - iframe [ref=e11]:
    - button "Close" [ref=f1e2]`
	for ref, want := range map[string]string{
		"e2":   "click getByRole('button', { name: 'Pay: now', exact: true })",
		"e3":   "click getByText('Open menu', { exact: true })",
		"e7":   "click getByRole('row', { name: 'Rake Add', exact: true }).getByRole('button', { name: 'Add', exact: true })",
		"e9":   "Nothing but its place tells the element e9 from others, so its step counts them: getByRole('button', { name: 'Close', exact: true }).nth(1)",
		"f1e2": "click locator('iframe').contentFrame().getByRole('button', { name: 'Close', exact: true })",
		"e10":  "has no role, no text and no id",
		"e99":  "no snapshot before it has the ref e99",
	} {
		trace := traceStart + fmt.Sprintf(`{"type":"before","callId":"2","startTime":2,"class":"Frame","method":"ariaSnapshot"}
{"type":"after","callId":"2","result":{"snapshot":%q}}
{"type":"before","callId":"3","startTime":3,"class":"Frame","method":"click","params":{"selector":"aria-ref=%s"}}`, tree, ref)
		imported := must(convert.Import{Project: models.NewProject(""), Rule: "no-js-error"}.Playwright([]byte(trace)))(t)
		wantTexts(t, stepsOf(t, imported)+fmt.Sprint(imported.Warnings), want)
	}
}

func TestAZipIsOutsideInput(t *testing.T) {
	sound := zipOf(t, func(add func(string) io.Writer) {
		fmt.Fprint(add("../test/0-trace.trace"), traceStart+failedExpect)
		fmt.Fprint(add("__MACOSX/._0-trace.trace"), "\x00\x05")
	})
	if got := stepsOf(t, must(convert.Import{Project: models.NewProject("")}.Playwright(sound))(t)); got != "goto /login" {
		t.Errorf("the steps are %s", got)
	}
	var lying bytes.Buffer
	archive := zip.NewWriter(&lying)
	must(archive.CreateRaw(&zip.FileHeader{Name: "a.trace", UncompressedSize64: 1 << 40}))(t)
	archive.Close()
	for want, file := range map[string][]byte{
		"damaged or cut short":      sound[:len(sound)/2],
		"unpacks to more than":      lying.Bytes(),
		"larger than the limit":     append(bytes.Clone(sound), make([]byte, models.LargestRecording)...),
		"has no .trace file":        zipOf(t, func(add func(string) io.Writer) { add("index.html") }),
		"has an event of more than": zipOf(t, func(add func(string) io.Writer) { fmt.Fprint(add("a.trace"), strings.Repeat("a", 33<<20)) }),
		"line 3 of":                 zipOf(t, func(add func(string) io.Writer) { fmt.Fprint(add("a.trace"), traceStart+`{"type":"bef`) }),
		"has version 3":             []byte(`{"version":3,"type":"context-options"}`),
		"no action on a page":       []byte(`{"version":10,"type":"context-options"}`),
		"more than 50000 entries": zipOf(t, func(add func(string) io.Writer) {
			for i := range 50_001 {
				add(fmt.Sprint(i, "/"))
			}
		}),
	} {
		if _, err := (convert.Import{Project: models.NewProject("")}).Playwright(file); models.KindOf(err) != models.ErrInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzPlaywrightImport(f *testing.F) {
	f.Add([]byte(traceStart + failedExpect))
	f.Add(sessionOf("await page.goto('https://shop.example/');", "await page.getByLabel('PIN').fill('1234');"))
	f.Add([]byte(traceStart + `{"type":"frame-snapshot","snapshot":{"callId":"1","phase":"action","html":["A",{"__playwright_target__":"","type":"password"}]}}
{"type":"before","callId":"2","class":"Frame","method":"ariaSnapshot"}
{"type":"after","callId":"2","result":{"snapshot":"- list:\n  - link \"a\" [ref=e1]"}}
{"type":"before","callId":"3","class":"Frame","method":"click","params":{"selector":"aria-ref=e1"}}`))
	f.Add([]byte(traceStart + strings.Replace(failedExpect, "Frame", "Page", 1)))
	f.Fuzz(func(t *testing.T, file []byte) {
		imported, err := convert.Import{Project: models.NewProject(""), Rule: "no-js-error", Account: "sam"}.Playwright(file)
		if err != nil && models.KindOf(err) != models.ErrInvalid || err == nil && !json.Valid(imported.Bundle) {
			t.Errorf("got %s, and %v", imported.Bundle, err)
		}
	})
}

// BenchmarkReadingATrace reads a zip of 20 MB that is all events, which are the only part of a trace that is unpacked.
// B/op is all that is allocated, and so bounds the memory.
func BenchmarkReadingATrace(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	file := zipOf(b, func(add func(string) io.Writer) {
		events := add("0-trace.trace")
		fmt.Fprint(events, traceStart)
		for call := 10; call < 200; call++ {
			fmt.Fprintf(events, `{"type":"before","callId":"%d","startTime":2,"class":"Frame","method":"click","params":{"selector":"#b%[1]d"}}`+"\n", call)
			for range 3 {
				fmt.Fprintf(events, `{"type":"frame-snapshot","snapshot":{"callId":"%d","html":["BODY",{}`, call)
				for range 3600 {
					fmt.Fprintf(events, `,["LI",{"class":"row"},"%x"]`, random.Uint64())
				}
				fmt.Fprintln(events, `],"isMainFrame":true}}`)
			}
		}
		fmt.Fprint(events, failedExpect)
	})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := (convert.Import{Project: models.NewProject("")}).Playwright(file); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(file))/1e6, "MB-of-zip")
}
