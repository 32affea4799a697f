package condition

import (
	"math"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// The functions that Referee adds to CEL.
const (
	fnNonDecreasing = "non_decreasing"
	fnNonIncreasing = "non_increasing"
	fnUnique        = "unique"
	fnSum           = "sum"
	fnNear          = "near"
	fnSubset        = "subset"
	fnOutliers      = "outliers"
)

func functions() []cel.EnvOption {
	numberList, textList := cel.ListType(cel.DoubleType), cel.ListType(cel.StringType)
	// A test holds when no item offends.
	test := func(name string, arity int, lists ...*cel.Type) cel.EnvOption {
		options := []cel.FunctionOpt{}
		for _, list := range lists {
			options = append(options, cel.Overload(name+"_"+list.String(), slices.Repeat([]*cel.Type{list}, arity), cel.BoolType,
				cel.FunctionBinding(func(args ...ref.Val) ref.Val { return types.Bool(len(offenders(name, args)) == 0) })))
		}
		return cel.Function(name, options...)
	}
	return []cel.EnvOption{
		test(fnNonDecreasing, 1, numberList, textList),
		test(fnNonIncreasing, 1, numberList, textList),
		test(fnUnique, 1, numberList, textList),
		test(fnSubset, 2, numberList, textList),
		cel.Function(fnSum, cel.Overload(fnSum, []*cel.Type{numberList}, cel.DoubleType, cel.UnaryBinding(sum))),
		cel.Function(fnNear, cel.Overload(fnNear, []*cel.Type{cel.DoubleType, cel.DoubleType, cel.DoubleType}, cel.BoolType,
			cel.FunctionBinding(func(args ...ref.Val) ref.Val {
				return types.Bool(round(math.Abs(number(args[0])-number(args[1]))) <= number(args[2]))
			}))),
		cel.Function(fnOutliers, cel.Overload(fnOutliers, []*cel.Type{numberList}, numberList,
			cel.UnaryBinding(func(list ref.Val) ref.Val {
				return types.NewRefValList(types.DefaultTypeAdapter, pick(items(list), outliers(numbers(list))))
			}))),
	}
}

// offenders returns the indexes of the items of the first list that fail a test.
func offenders(test string, lists []ref.Val) []int {
	if test == fnNonDecreasing || test == fnNonIncreasing {
		return outOfOrder(lists[0], test == fnNonIncreasing)
	}
	list := items(lists[0])
	seen := map[string]bool{}
	if test == fnSubset {
		for _, item := range items(lists[1]) {
			seen[spell(item)] = true
		}
	}
	var found []int
	for i, item := range list {
		var offends bool
		switch test {
		case fnSubset:
			offends = !seen[spell(item)]
		case fnUnique:
			key := spell(item)
			offends, seen[key] = seen[key], true
		}
		if offends {
			found = append(found, i)
		}
	}
	return found
}

func sum(list ref.Val) ref.Val {
	total := 0.0
	for _, part := range numbers(list) {
		total += part
	}
	return types.Double(round(total))
}

// outliers returns the indexes of the values whose modified z-score (Iglewicz and Hoaglin) is above 3.5.
func outliers(values []float64) []int {
	if len(values) < 5 {
		return nil
	}
	middle := median(values)
	deviations := make([]float64, len(values))
	mean := 0.0
	for i, value := range values {
		deviations[i] = math.Abs(value - middle)
		mean += deviations[i] / float64(len(values))
	}
	spread := median(deviations) / 0.6745
	if spread == 0 {
		// Most values are equal. The mean deviation is the usual stand-in, and keeps a second common price from counting.
		spread = 1.253314 * mean
	}
	var found []int
	for i, deviation := range deviations {
		if deviation > 3.5*spread {
			found = append(found, i)
		}
	}
	return found
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func items(value ref.Val) []ref.Val {
	var all []ref.Val
	if list, ok := value.(traits.Lister); ok {
		for each := list.Iterator(); each.HasNext() == types.True; {
			all = append(all, each.Next())
		}
	}
	return all
}

func pick(list []ref.Val, indexes []int) []ref.Val {
	picked := make([]ref.Val, len(indexes))
	for i, index := range indexes {
		picked[i] = list[index]
	}
	return picked
}

func numbers(list ref.Val) []float64 {
	var all []float64
	for _, item := range items(list) {
		all = append(all, number(item))
	}
	return all
}

func number(value ref.Val) float64 {
	double, _ := value.(types.Double)
	return float64(double)
}
