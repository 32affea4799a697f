package condition

import (
	"cmp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// pageTexts is a list of texts that knows the language of its page.
type pageTexts struct {
	traits.Lister
	language string
}

func textsIn(language string, texts []string) pageTexts {
	return pageTexts{types.NewStringList(types.DefaultTypeAdapter, texts), language}
}

// outOfOrder returns the indexes of the items that should have come before the one in front of them. Sites sort texts in
// several honest ways, so those are held to the way that fits them best.
func outOfOrder(list ref.Val, descending bool) []int {
	var texts []string
	for _, item := range items(list) {
		if text, isText := item.(types.String); isText {
			texts = append(texts, string(text))
		}
	}
	if texts == nil {
		return stepsBack(numbers(list), cmp.Compare, descending)
	}
	onPage, _ := list.(pageTexts)
	var misfits [][]int
	for _, order := range textOrders(language.Make(onPage.language)) {
		misfits = append(misfits, stepsBack(texts, order, descending))
	}
	return slices.MinFunc(misfits, func(a, b []int) int { return len(a) - len(b) })
}

// textOrders has the root collation too, since a script that names no language sorts by the browser's.
func textOrders(page language.Tag) []func(a, b string) int {
	orders := []func(a, b string) int{
		strings.Compare,
		func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) },
		func(a, b string) int { return strings.Compare(strings.ToUpper(a), strings.ToUpper(b)) },
	}
	for _, tag := range []language.Tag{page, language.Und} {
		orders = append(orders, collate.New(tag, collate.Loose).CompareString, collate.New(tag, collate.Loose, collate.Numeric).CompareString)
	}
	return orders
}

func stepsBack[Item any](list []Item, compare func(a, b Item) int, descending bool) (found []int) {
	for i := 1; i < len(list); i++ {
		if order := compare(list[i], list[i-1]); order != 0 && (order > 0) == descending {
			found = append(found, i)
		}
	}
	return found
}

// OrdersTexts reports whether the condition looks at the order of a list of texts.
func (c *Condition) OrdersTexts() bool {
	return len(ast.MatchDescendants(ast.NavigateAST(c.checked), func(node ast.NavigableExpr) bool {
		call := node.AsCall()
		return (call.FunctionName() == fnNonDecreasing || call.FunctionName() == fnNonIncreasing) &&
			c.checked.GetType(call.Args()[0].ID()).IsExactType(types.NewListType(types.StringType))
	})) > 0
}
