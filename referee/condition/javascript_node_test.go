//go:build node

package condition_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/condition"
)

// translated has a condition on each line.
const translated = `nums are non-decreasing
non_increasing(nums) || unique(nums)
unique(names) && subset(["a"], names)
sum(nums) == n
near(sum(nums), n, 0.005)
size(outliers(nums)) == 0
outliers(nums) == [900]
n * 3 == 59.97
n + 0.2 == 0.3
n / 1024 == 0.000976562
n - (1 - n) > 0 == (-n < -0.5)
-(-n) * (n + 1) >= 2
10 / n > 1
n % 2 == 1
10 / n > 1 || true
10 / n > 1 && false
10 / n > 1 || false
nums[0] > 0 && nums[size(nums) - 1] > 0
nums[n] >= 0
nums[-1] > 0
nums.all(x, 1 / x > 0.4)
nums.exists(x, 1 / x > 0.4)
nums.exists_one(seen, seen > n)
nums.map(round, round * 2).filter(new, new + 1 > 3) == [4]
nums.map(x, x > 1, x + 1) + [1] != [3, 1]
nums.all(a, nums.exists(b, a <= b && b != n))
n in nums && !(text in names)
(n > 1 ? "a" : n > 0 ? "b" : "c") in names
size(text) == 3
text < "\uff5e" && text >= "A"
text.lowerAscii().contains("é") || text.upperAscii().startsWith("A")
text.trim().endsWith("b")
text.split("") == ["a", "😀", "b"] || size(text.split(" ")) == 3
text.replace("b", "$&").replace("", "-") == "-a-😀-$-&-"
names.join("+") + names.join() == "a+bab"
text.indexOf("b") == 2
text.charAt(1) == "😀" || text.charAt(3) == ""
text.substring(1, 3) == "😀b" || text.substring(n) == ""
double(text) > 12
int(text) == 12 || int(n) == 19
string(n) in ["1e+06", "0.1", "19.99", "0"]
text.matches("^a.b$")
text.matches("(?i)é|\\d{2,}\\.?[^/-]*\\z")
text.matches("^\\s*\\pL+\\b")
requests.all(r, r.status < 400 || r.method == "POST") && url.contains("/") && size(js_errors) == 0
place.x + place.width == n + 159 && place == place && place in [place]
dialogs.exists(d, d.type == "confirm" && d.message.contains(text)) && dialogs[n].message != ""
downloads[0].size > n && downloads.map(d, d.name) == ["a.csv"]
requests.exists(r, r.body.contains(text)) || text in notices
step_ms > n && size(failed_requests) == 0`

func TestJavaScriptAgreesWithCEL(t *testing.T) {
	observe := models.Observations{"n": {As: models.AsNumber}, "nums": {As: models.AsNumbers}, "text": {As: models.AsText}, "names": {As: models.AsTexts}}
	observe["place"] = models.Observation{As: models.AsBox}
	page := func(n float64, text, names string, list ...float64) models.Values {
		return models.Values{
			"n": models.Number(n), "nums": models.Numbers(list...), "text": models.Text(text), "names": models.Texts(strings.Fields(names)...),
			"place": models.BoxValue(models.Box{X: 40, Y: 100, Width: 120, Height: 30}),
		}
	}
	pages := []models.Values{
		page(0, "", ""), page(1, "a😀b", "a b", 0, 1, 2), page(19.99, " Éb\u0085 ", "b b", 9.99, 10), page(0.1, "12.5", "c", 3, 0, 3),
		page(1e6, "😀", "a", 5, 5, 6, 5, 900), page(2, "12", "a", 4, 5, 6, 7, 900, 8),
	}
	requests := []models.Request{{Method: "GET", URL: "/", Status: 200, Body: "12.5"}}
	happened := models.Happenings{
		Dialogs: []models.Dialog{{Type: "confirm", Message: "Buy 12?"}}, Downloads: []models.Download{{Name: "a.csv", Size: 6}}, Notices: []string{"😀"}, StepMS: 15,
	}
	happenings, _ := json.Marshal(happened)
	var script strings.Builder
	for _, helper := range condition.JavaScriptHelpers() {
		script.WriteString(helper.Source)
	}
	var cases, want []string
	for source := range strings.SplitSeq(translated, "\n") {
		compiled, err := condition.Compile(source, observe)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		code, err := compiled.JavaScript()
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		for _, values := range pages {
			answer := "no answer"
			if holds, err := compiled.Holds(models.PageState{Observed: values, URL: "/", Requests: requests, Happenings: happened}); err == nil {
				answer = fmt.Sprint(holds)
			}
			seen, _ := json.Marshal(values)
			fmt.Fprintf(&script, `try { const seen = { ...%s, ...%s, url: '/', js_errors: [], failed_requests: [],
				requests: [{ method: 'GET', url: '/', status: 200, body: '12.5' }] }; console.log(%s); }
				catch (error) { console.log(error.message.includes('no answer') ? 'no answer' : error.message); }`, seen, happenings, code)
			cases, want = append(cases, fmt.Sprintf("%s, as %s, on %s", source, code, seen)), append(want, answer)
		}
	}
	node := exec.CommandContext(t.Context(), "node", "--input-type=module")
	node.Stdin, node.Env = strings.NewReader(script.String()), append(node.Environ(), "FORCE_COLOR=0")
	output, err := node.CombinedOutput()
	got := strings.Split(strings.TrimSpace(string(output)), "\n")
	if err != nil || len(got) != len(want) {
		t.Fatalf("%v: %.2000s", err, output)
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%s: got %s, want %s", cases[i], got[i], want[i])
		}
	}
}
