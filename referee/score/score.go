// Package score holds the arithmetic of a verdict: the three factors, the grade and the route. Everything in it is
// a pure function.
package score

import (
	"math"
	"strconv"
	"strings"

	"referee/models"
)

const (
	// slack keeps floating point from deciding a route: 0.9 × 5/6 must reach a threshold of 0.75.
	slack = 1e-9
	// priorDecisions is the number of decisions that a rule's prior is worth.
	priorDecisions = 5
)

// Weight returns how far an oracle is trusted in a project.
func Weight(project models.Project, oracle models.Oracle) float64 {
	if weight, set := project.Weights[oracle]; set {
		return weight
	}
	switch oracle {
	case models.OracleSpecified, models.OracleUniversal:
		return 1
	case models.OracleBusiness:
		return 0.95
	case models.OracleConsistency:
		return 0.85
	case models.OracleMetamorphic:
		return 0.80
	case models.OracleStatistical:
		return 0.60
	case models.OracleAgent:
		return 0.25
	default:
		return 0
	}
}

// Reproduction estimates the chance that the next replay reproduces, after k of n did.
func Reproduction(k, n int) float64 {
	return float64(k+1) / float64(n+2)
}

// Precision estimates the chance that a person confirms the rule's next finding.
func Precision(record models.Record, prior float64) float64 {
	return (float64(record.Confirmed) + priorDecisions*prior) / float64(record.Decided()+priorDecisions)
}

// Of scores a finding of a rule that reproduced in k of n attempts.
func Of(project models.Project, rule models.Rule, record models.Record, k, n int) models.Score {
	return withReplays(models.Score{
		Oracle:    rule.Oracle,
		Weight:    Weight(project, rule.Oracle),
		Precision: Precision(record, rule.Prior),
		Record:    record,
		Prior:     rule.Prior,
	}, k, n)
}

func withReplays(score models.Score, k, n int) models.Score {
	score.Reproduction = Reproduction(k, n)
	score.Value = score.Weight * score.Reproduction * score.Precision
	return score
}

// Reaches reports whether a score is at or above a threshold.
func Reaches(value, threshold float64) bool {
	return value+slack >= threshold
}

// Format writes a value rounded down, so that a score never reads as a threshold that it missed.
func Format(value float64, places int) string {
	scale := math.Pow10(places)
	return strconv.FormatFloat(math.Floor((value+slack)*scale)/scale, 'f', places, 64)
}

// Text writes a value rounded down to three places, or to two where the third is zero: 0.504, 0.56.
func Text(value float64) string {
	return strings.TrimSuffix(Format(value, 3), "0")
}

// Factors writes a score's three factors with as many places as it takes for them to multiply to Text of its value.
func Factors(s models.Score) (weight, reproduction, precision string) {
	const mostPlaces = 9
	write := Text
	for places := 4; ; places++ {
		weight, reproduction, precision = write(s.Weight), write(s.Reproduction), write(s.Precision)
		// Whoever checks the product rounds it to as many places as the factors have.
		product := number(weight) * number(reproduction) * number(precision)
		if Text(number(write(product))) == Text(s.Value) || places > mostPlaces {
			return weight, reproduction, precision
		}
		write = roundedTo(places)
	}
}

// roundedTo drops the zeros after the second place.
func roundedTo(places int) func(float64) string {
	return func(value float64) string {
		text := strconv.FormatFloat(value, 'f', places, 64)
		return text[:max(len(strings.TrimRight(text, "0")), strings.Index(text, ".")+3)]
	}
}

func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64) // It was written just now.
	return value
}
