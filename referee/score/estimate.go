package score

import (
	"math"
	"sort"

	"referee/models"
)

// tail is the chance that each end of a 95% interval leaves out.
const tail = 0.025

// Estimate says how many members of a population are hits, when a random sample of it had that many. The interval is
// the exact hypergeometric one, which stays honest with no hits at all and closes as the sample nears the whole.
func Estimate(hits, sample, population int) models.Estimate {
	// chance is that of drawing from first to last hits, if the population has all of them.
	chance := func(all, first, last int) (sum float64) {
		for k := max(first, sample-(population-all)); k <= min(last, all); k++ {
			sum += math.Exp(logChoose(all, k) + logChoose(population-all, sample-k) - logChoose(population, sample))
		}
		return sum
	}
	unseen := population - sample
	return models.Estimate{
		Count: float64(population) * float64(hits) / float64(sample),
		Low:   hits + sort.Search(unseen, func(more int) bool { return chance(hits+more, hits, sample) > tail }),
		High:  hits + sort.Search(unseen, func(more int) bool { return chance(hits+more+1, 0, hits) <= tail }),
	}
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
