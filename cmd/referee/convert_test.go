package main

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
)

func TestImportAndExport(t *testing.T) {
	const flow = `{"title": "Throws", "steps": [{"type": "navigate", "url": "https://shop.example/cart"}, {"type": "customStep", "name": "\u001b[2J"}]}`
	project := filepath.Join(t.TempDir(), "project.yaml")
	writeInput(t, project, `{base_url: "https://shop.example", tls: {insecure: true}, accounts: {shopper: {login: [goto /in, 'fill input "${SHOP_PASSWORD}"']}}}`)
	t.Setenv("SHOP_PASSWORD", "hush")
	for _, test := range []struct {
		args, stdin    string
		code           int
		stdout, stderr string
	}{
		{"import recorder -", flow, 0, `"rule": "no-js-error"`, "standard input: warning: Step 2 (customStep) is left out"},
		{"import recorder - --condition lines>1 --observe lines=count:li,b", flow, 0, `"selector": "li,b"`, "warning"},
		{"import recorder - --rule no-js-eror", flow, 2, "", "no-js-error"},
		{"import recorder missing.json", "", 2, "", "missing.json: cannot be read"},
		{"import flow.json", "", 2, "", "referee import recorder FILE"},
		{"export playwright -", "{title: A, steps: [goto /], rule: no-js-error}", 0, "process.env.BASE_URL ?? baseURL", ""},
		{"export playwright -", `{title: A, steps: ["goto https://shop.example/"], rule: no-js-error}`, 0, "?? 'https://shop.example'", ""},
		{"export playwright - --project " + project, "{title: A, setup: {account: shopper}, steps: [goto /], rule: no-js-error}", 0, "fromEnvironment('SHOP_PASSWORD')", "warning: tls.insecure"},
		{"export playwright -", "[{title: A, steps: [goto /], rule: no-js-error}, {title: B}]", 2, "", "standard input:1: steps"},
		{"export playwright -", "{title: A, steps: [goto /], condition: title.reverse() == title}", 2, "", "reverse() has no translation"},
	} {
		var stdout, stderr bytes.Buffer
		code := run(t.Context(), strings.Fields(test.args), strings.NewReader(test.stdin), &stdout, &stderr)
		out, said := stdout.String(), stderr.String()
		if code != test.code || !strings.Contains(out, test.stdout) || !strings.Contains(said, test.stderr) ||
			code != 0 && out != "" || strings.Contains(out+said, "\x1b") || strings.Contains(out, "hush") {
			t.Errorf("%s: got %d with %.600s and %s", test.args, code, out, said)
		}
	}
}
