package referee_test

import (
	"testing"

	"referee/models"
	"referee/referee/refereetest"
)

func TestPromotionJudgesTheWaitingFindingsThatAskTheSame(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	h.Change(t, fileAtOnce)
	opinion := func(number int, source, condition, selector string) models.Finding {
		bundle := onPage(number, "", "prices", selector)
		bundle.Source, bundle.Condition = source, condition
		bundle.Steps = append(bundle.Steps, models.Step{Action: models.ActionObserve, Name: "prices"})
		return h.Judged(t, bundle)
	}
	const condition = "size(prices) < 9 && prices[0] > 0"
	promoted := opinion(0, "explorer", condition, ".price")
	alike := opinion(1, "crawler", "size(prices) < 9 &&\n  prices[0] > 0", ".price")
	elsewhere := opinion(2, "explorer", condition, ".stock")
	dismissed := opinion(3, "explorer", condition, ".price")
	h.Decide(t, dismissed.ID, models.ChoiceFalsePositive)

	promote := func(id int64, promotion models.Promotion) (models.Promoted, error) {
		return h.Service.Promote(t.Context(), id, promotion, "lead")
	}
	_, err := promote(promoted.ID, models.Promotion{ID: universal, Match: "cart"})
	refused(t, err, models.ErrInvalid, "match", "id")
	_, err = promote(promoted.ID, models.Promotion{ID: "few-prices", Oracle: models.OracleAgent})
	refused(t, err, models.ErrInvalid, "oracle")

	made, err := promote(promoted.ID, models.Promotion{ID: "few-prices"})
	ok(t, err)
	equal(t, "judged again", made.Rejudged, 2)
	equal(t, "the rule's observations", standing(t, h, "few-prices").Observe,
		models.Observations{"prices": {Selector: ".price", As: models.AsNumbers, Early: true}})
	for id, want := range map[int64]string{
		promoted.ID: "few-prices queued waiting", alike.ID: "few-prices queued waiting",
		elsewhere.ID: "agent:explorer suspect score", dismissed.ID: "agent:explorer dismissed score",
	} {
		finding := h.Verdict(t, id)
		equal(t, finding.Title, finding.Rule+" "+placeOf(finding), want)
	}
	equal(t, "the new rule's record", h.Decide(t, alike.ID, models.ChoiceApprove).After.Record, models.Record{Confirmed: 1})

	_, err = promote(promoted.ID, models.Promotion{ID: "again"})
	refused(t, err, models.ErrInvalid)
}

func TestOnlyTheStepsOfAPromotedFindingMayUseFreshValues(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	promote := func(id, selector, condition string) error {
		finding := h.Judged(t, models.Bundle{
			Title: id, Fresh: models.Fresh{"repo": models.FreshWord}, Steps: []models.Step{{Action: models.ActionGoto, URL: "/new?name={{repo}}"}},
			Observe: models.Observations{"name": {Selector: selector, As: models.AsText}}, Condition: condition,
		})
		_, err := h.Service.Promote(t.Context(), finding.ID, models.Promotion{ID: id}, "lead")
		return err
	}
	refused(t, promote("in-condition", "h1", "name == repo"), models.ErrInvalid)
	refused(t, promote("in-selector", "text={{repo}}", `name != ""`), models.ErrInvalid)
	ok(t, promote("in-steps", "h1", `name != ""`))
}
