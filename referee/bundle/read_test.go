package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"referee/models"
)

const cleanYAML = `title: Größe
setup: {viewport: {width: 600}}
steps:
  - goto /cart  # a comment
  - "click form #buy"
rule: no-js-error
`

const cleanJSON = `{"title": "Größe", "setup": {"viewport": {"width": 600}}, "steps": ["goto \/cart", "click form #buy"], "rule": "no-js-error"}`

const everything = `title: All
source: explorer
description: |
  Seen twice:
  ` + "```" + `
  a < b
  ` + "```" + `
x-run: {id: 7, Tags: [007, "<b>", null, True]}
confidence: 0.99
setup: {network: slow-4g, locale: de_de, timezone: Europe/Berlin, color_scheme: Dark, viewport: {mobile: yes, scale: 2}}
steps:
  - goto /
  - fill [name=q] ""
  - {action: dialog, accept: false}
  - tab 0
  - {action: scroll, x: 0, y: 0}
  - {action: click, selector: a, button: right, modifiers: shift, timeout_ms: 100}
  - {action: drag, selector: a, to: b}
  - {action: upload, selector: input, files: [{name: a.txt, content: aGk=}, {name: empty, content: ""}]}
  - {action: resize, width: 300, height: 400}
observe: {code: {selector: b, as: texts, attribute: id}}
condition: code are unique
observed: {code: []}
`

func readOne(t *testing.T, text string) Entry {
	t.Helper()
	entries, err := Read([]byte(text))
	if err != nil || len(entries) != 1 {
		t.Fatalf("got %d entries, %v: %+v", len(entries), err, entries)
	}
	return entries[0]
}

// wantFaults compares an error's faults, each written as "LINE FIELD: MESSAGE", with patterns in which * is any text.
func wantFaults(t *testing.T, err error, patterns ...string) {
	t.Helper()
	var got []string
	if refusal, ok := errors.AsType[*models.Error](err); ok && refusal.Kind == models.ErrInvalid {
		for _, fault := range refusal.Faults {
			got = append(got, fmt.Sprint(fault.Line, " ", fault))
		}
	}
	same := len(got) == len(patterns) && (err == nil) == (len(patterns) == 0)
	for i := 0; same && i < len(got); i++ {
		same = models.Match(patterns[i]+"*", got[i])
	}
	if !same {
		t.Errorf("got %v\n  %s\nwant\n  %s", err != nil, strings.Join(got, "\n  "), strings.Join(patterns, "\n  "))
	}
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		encoded, err := unicode.UTF16(order, mark).NewEncoder().String(cleanYAML)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	want := models.Bundle{
		Title: "Größe", Setup: models.Setup{Viewport: models.Viewport{Width: 600}}, Rule: "no-js-error",
		Steps: []models.Step{{Action: models.ActionGoto, URL: "/cart"}, {Action: models.ActionClick, Selector: "form #buy"}},
	}
	for name, text := range map[string]string{
		"yaml":                cleanYAML,
		"json":                cleanJSON,
		"list":                "[\n\t" + cleanJSON + "\n]",
		"bom and crlf":        "\uFEFF" + strings.ReplaceAll(cleanYAML, "\n", "\r\n"),
		"utf-16le":            utf16(unicode.LittleEndian, unicode.UseBOM),
		"utf-16be, bare":      utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"markdown":            "Here it is:\n```JSON\n" + cleanJSON + "\n```\nRun:\n```sh\nreferee check\n```\n",
		"markers":             "%YAML 1.2\n---\n" + cleanYAML + "...\n---\n# nothing\n",
		"letter case":         strings.NewReplacer("title", "Title", "goto", "GOTO", "width", "WIDTH").Replace(cleanYAML),
		"blanks in the title": strings.Replace(cleanJSON, "Größe", `\u00a0Größe\n`, 1),
		"quoted number":       strings.Replace(cleanJSON, "600", `"600"`, 1),
		"trailing comma":      strings.NewReplacer(`\/`, "/", `error"`, `error",`).Replace(cleanJSON),
		"null for absent":     cleanYAML + "observe:\ncondition: null\n",
		"merge":               strings.Replace(cleanYAML, "{width: 600}", "{x-base: &base {width: 600}, <<: *base}", 1),
	} {
		entry := readOne(t, text)
		if diff := cmp.Diff(want, entry.Bundle); diff != "" || entry.Err != nil {
			t.Errorf("%s: %v\n%s", name, entry.Err, diff)
		}
	}
}

func TestABadBundleSparesTheRest(t *testing.T) {
	for text, want := range map[string]string{
		cleanJSON + "\n{\"title\": \n\n" + cleanJSON:                 "1:true 2:false 4:true",
		"Found these\n" + cleanJSON + "\n" + cleanJSON:               "1:false 2:true 3:true",
		cleanJSON + "\n{\"title\": \"\xff\"}\n\uFEFF" + cleanJSON:    "1:true 2:false 3:true",
		"[" + cleanJSON + ",\n7,\n" + cleanJSON + "]":                "1:true 2:false 3:true",
		cleanYAML + "---\ntitle: a: b\n---\n" + cleanYAML:            "1:true 8:false 10:true",
		"```\n" + cleanJSON + "\n```\n```yaml\n" + cleanYAML + "```": "2:true 5:true",
	} {
		entries, err := Read([]byte(text))
		var got []string
		for _, entry := range entries {
			got = append(got, fmt.Sprintf("%d:%v", entry.Line, entry.Err == nil))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, %v, want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "[]", "# nothing\n"} {
		if _, err := Read([]byte(text)); models.KindOf(err) != models.ErrInvalid {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestFaults(t *testing.T) {
	const start = "title: T\nrule: no-js-error\nsteps:\n- goto /\n"
	bomb := "x-0: &a0 [x, x]\n"
	for i := 1; i < 80; i++ {
		bomb += fmt.Sprintf("x-%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for name, test := range map[string]struct {
		text   string
		empty  bool
		faults []string
	}{
		"all at once": {text: "titel: T\nsteps:\n- clik a\n- {action: goto, url: /, timeout: 5}\nsetup: {locale: german, timezone: Mars, network: 5g}\nrule: x", faults: []string{
			"1 titel: unknown key; did you mean title?", "3 steps[1]: *did you mean click?", "4 steps[2].timeout: *did you mean timeout_ms?",
			"5 setup.network: *use one of none, fast-4g", "5 setup.locale: *de-DE", "5 setup.timezone: *Europe/Berlin",
		}},
		"only a title":              {text: "title: T", empty: true, faults: []string{"1 steps: there are none", "1 condition: is missing"}},
		"no selector":               {text: start + "- click\nobserve: {a: {as: text}}", empty: true, faults: []string{"5 steps[2].selector: is missing", "6 observe.a.selector: is missing"}},
		"rule and condition":        {text: start + "condition: 'true'", faults: []string{"5 condition: *not both"}},
		"hash in a step":            {text: start + "- click form #buy\n- click #buy", faults: []string{"5 steps[2]: *quotes", "6 steps[3]: *quotes"}},
		"hash as a selector":        {text: start + "observe:\n  a:\n    selector: #id\n    as: text #fine", faults: []string{"7 observe.a.selector: *quotes"}},
		"hash in a flow":            {text: start + "observe:\n  a: {selector: #id, as: text}", faults: []string{"*put quotes around any value that starts with #"}},
		"colon in a step":           {text: start + `- fill a "b: c"`, faults: []string{"5 steps[2]: has no action*in quotes"}},
		"bad selector":              {text: start + "- click a[b", faults: []string{"5 steps[2].selector: "}},
		"bad key":                   {text: start + "- press Entr", faults: []string{"5 steps[2].key: *Entr"}},
		"missing fields":            {text: start + "- {action: fill, selector: a}\n- {action: dialog}", faults: []string{"5 steps[2].value: is missing", "6 steps[3].accept: is missing"}},
		"upload of a path":          {text: start + "- {action: upload, selector: a, files: [notes.txt]}", faults: []string{"5 steps[2].files[1]: *never reads a path"}},
		"numbers":                   {text: start + "- tab 1.5\n- {action: reload, timeout_ms: 5s}", faults: []string{"5 steps[2].index: *whole", `6 steps[3].timeout_ms: *not "5s"`}},
		"key twice":                 {text: start + "title: U\nRULE: x", faults: []string{"5 title: is given twice (first on line 1)", "6 rule: is given twice"}},
		"name that is taken":        {text: start + "observe: {status: {selector: a, as: text}}", faults: []string{"5 observe.status: *another name"}},
		"nul":                       {text: start + `x-a: ["\0"]`, faults: []string{"5 x-a[1]: *NUL"}},
		"nul in a short step":       {text: start + `- fill a "\x00"`, faults: []string{"5 steps[2]: *NUL"}},
		"latin-1":                   {text: start + "source: J\xfcrgen", faults: []string{"5 *not UTF-8"}},
		"broken json":               {text: "{\n\"title\": \"T\"\n\"steps\": []}", faults: []string{"3 this is not valid JSON"}},
		"json with a comment":       {text: "// found today\n{\n\"title\": \"T\"}", faults: []string{"*remove the comments"}},
		"no-break space":            {text: "title:\u00a0T\nrule: x", faults: []string{"*no-break spaces"}},
		"json around a comment":     {text: "{\n\"title\": \"T\",\n// the rule\n\"rule\": \"no-js-error\",\n\"steps\": [\"goto /\"]}", faults: []string{"3 *remove the comments"}},
		"no-break space later":      {text: start + "source:\u00a0finder: one", faults: []string{"5 *no-break spaces"}},
		"no-break space at the end": {text: start + "source:\u00a0finder", faults: []string{"5 *no-break spaces"}},
		"huge window":               {text: start + "setup: {viewport: {width: 10000, height: 10000}}", faults: []string{"5 setup.viewport: *limit of 4096 × 4096"}},
		"huge window later":         {text: start + "- {action: resize, width: 9000, height: 9000}", faults: []string{"5 steps[2]: *limit of 4096 × 4096"}},
		"long address":              {text: start + "- goto /" + strings.Repeat("a", 9000), faults: []string{"5 steps[2]: *limit of 8192 bytes"}},
		"cut json":                  {text: "{\n\"title\": \"T\",", faults: []string{"2 the JSON ends too early"}},
		"too many steps":            {text: start + strings.Repeat("- reload\n", 200), faults: []string{"4 steps: there are 201 steps, and the limit is 200"}},
		"too large":                 {text: start + "description: " + strings.Repeat("x", maxBytes), faults: []string{"1 *limit of 1 MiB"}},
		"too deep":                  {text: start + "x-a: " + strings.Repeat("[", 32) + strings.Repeat("]", 32), faults: []string{"1 it nests 33 deep"}},
		"alias bomb":                {text: start + bomb, faults: []string{"1 the YAML aliases expand"}},
		"alias loop":                {text: start + "x-a: &a [*a]", faults: []string{"5 a YAML alias refers to"}},
	} {
		t.Run(name, func(t *testing.T) {
			entry := readOne(t, test.text)
			wantFaults(t, entry.Err, test.faults...)
			if IsEmpty(entry.Err) != test.empty {
				t.Errorf("IsEmpty = %v", !test.empty)
			}
		})
	}
}

func TestScalarsStayAsTyped(t *testing.T) {
	for _, typed := range []string{"007", "no", "1.10", "1e3", "0x1F", "2024-01-05", "True", "${HOME}"} {
		entry := readOne(t, "title: T\nrule: r\nsteps:\n- action: fill\n  selector: a\n  value: "+typed)
		if got := entry.Bundle.Steps[0].Value; got != typed || entry.Err != nil {
			t.Errorf("%s: got %q, %v", typed, got, entry.Err)
		}
	}
}

func TestJSONKeepsWhatMatters(t *testing.T) {
	entry := readOne(t, everything)
	wantFaults(t, entry.Err)
	written := wantRoundTrip(t, entry.Bundle)
	for _, part := range []string{
		`"value":""`, `"accept":false`, `"index":0`, `"x":0,"y":0`, `"network":"slow-4g"`, `"locale":"de-DE"`, `"confidence":0.99`,
		`"x-run":{"id":7,"Tags":["007","\u003cb\u003e",null,true]}`,
	} {
		if !strings.Contains(written, part) {
			t.Errorf("no %s in %s", part, written)
		}
	}
}

func wantRoundTrip(t *testing.T, want models.Bundle) string {
	t.Helper()
	written, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var plain models.Bundle
	if err := json.Unmarshal(written, &plain); err != nil {
		t.Fatal(err)
	}
	again := readOne(t, string(written))
	if diff := cmp.Diff(want, plain) + cmp.Diff(want, again.Bundle); diff != "" || again.Err != nil {
		t.Errorf("%s: %v\n%s", written, again.Err, diff)
	}
	return string(written)
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{cleanYAML, cleanJSON, everything, shopProject, cleanJSON + "\n{", "- &a {<<: *a}", "```\n[", "\xff\xfe{"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := ReadProject(data); err != nil && models.KindOf(err) != models.ErrInvalid {
			t.Errorf("an error of no kind: %v", err)
		}
		entries, _ := ReadFor(data, models.NewProject("https://shop.example"), "fuzz")
		for _, entry := range entries {
			if entry.Err == nil {
				wantRoundTrip(t, entry.Bundle)
			} else if models.KindOf(entry.Err) != models.ErrInvalid {
				t.Errorf("an error of no kind: %v", entry.Err)
			}
		}
	})
}

func TestALongTitleIsCut(t *testing.T) {
	entry := readOne(t, "title: "+strings.Repeat("ä", 400_000)+"\nrule: no-js-error\nsteps: [goto /]")
	if want := strings.Repeat("ä", 499) + "…"; entry.Err != nil || entry.Bundle.Title != want {
		t.Errorf("got %d bytes of title and %v", len(entry.Bundle.Title), entry.Err)
	}
}

func TestAFileHasALimitOfDocuments(t *testing.T) {
	for form, text := range map[string]string{
		"YAML": strings.Repeat("---\na: 1\n", 100_000), "JSON lines": strings.Repeat("{}\n", 100_000), "a list": "[" + strings.Repeat("{},", 100_000) + "{}]",
	} {
		if _, err := Read([]byte(text)); !errors.Is(err, errTooManyDocuments) {
			t.Errorf("%s gave %v", form, err)
		}
	}
}
