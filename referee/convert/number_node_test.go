//go:build node

package convert_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/convert"
)

func TestAnExportedTestReadsANumberRightOrRefusesIt(t *testing.T) {
	readable := map[string]float64{
		"75¢": 0.75, "2.9 ¢": 0.029, ",75 €": 0.75, "-.75": -0.75, "5.00-": -5, "1.299,50- €": -1299.5, "€ 5,00-": -5, "12.–": 12, "12,- €": 12,
		"3-pack": 3, "$5 - Rake": 5, "Reviews (12)": 12, "(4.5)": 4.5, "(-$5.00)": -5, "(+$5.00)": 5, "$12⁹⁹": 12.99, "1.299⁹⁹ €": 1299.99,
		"12€99": 12.99, "12 m²": 12, "$12/m²": 12, "5 m": 5, "5kg": 5, "99Kč": 99, "3 pcs": 3, "2 miles": 2, "Order #12": 12, "$5 Books": 5,
	}
	unreadable := []string{
		"1.2k", "$5M", "$5m", "1,2 Mio. €", "3 million", "3万円", "12 k€", "75p", "75 ct", "99 cents", "$0.75¢", "($5.00)", "Express ($5)",
		"(1,299.00)", "5-", "5.00 -", "5.00 CR", "–,75 €", "10²", "$12¹", "$12.50¹²", "1½", "1 ½ kg",
	}
	project := models.NewProject("https://shop.example")
	checks := checksOf(t, "{title: Reads, steps: [goto /], observe: {n: {selector: p, as: number}}, condition: n > 0}", project)
	_, helpers, _ := strings.Cut(must(convert.Export{}.Playwright(checks...))(t), "It needs no changes.\n")
	folder := newNodeFolder(t)
	folder.write(t, "numbers.js", helpers+`
const read = text => { try { return [[text, parseNumber({ text, language: 'en' })]]; } catch (error) { return error.name === 'Error' ? [] : [[error.message, 0]]; } };
console.log(JSON.stringify(Object.fromEntries(JSON.parse(process.argv[2]).flatMap(read))));`)
	output := folder.node(t, nil, "numbers.js", string(must(json.Marshal(slices.AppendSeq(unreadable, maps.Keys(readable))))(t)))
	var got map[string]float64
	if err := json.Unmarshal(output, &got); err != nil || !maps.Equal(got, readable) {
		t.Errorf("got %s (%v), want %v", output, err, readable)
	}
}
