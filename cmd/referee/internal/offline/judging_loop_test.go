package offline

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestASlowFindingHoldsBackOnlyTheOutputAndOnlySoMuchOfIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count, atOnce, slow = 1000, 3, 5
		var started atomic.Int64
		var taken []int
		release := make(chan struct{})
		go inOrder(count, atOnce,
			func(i int) judged {
				started.Add(1)
				if i == slow {
					<-release
				}
				return judged{}
			},
			func(i int, _ judged) { taken = append(taken, i) })

		synctest.Wait()
		if ahead := int(started.Load()) - slow - 1; len(taken) != slow || ahead != atOnce+mostWaiting {
			t.Errorf("%d were reported, and %d were judged past the slow one", len(taken), ahead)
		}
		close(release)
		synctest.Wait()
		if len(taken) != count || !slices.IsSorted(taken) {
			t.Errorf("reported %v", taken)
		}
	})
}
