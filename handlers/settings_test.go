package handlers_test

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"referee/models"
)

func TestThresholds(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	lead := shop.Person(t, models.RoleLead)
	defaults := models.NewProject("").Thresholds
	for _, test := range []struct {
		queue, file string
		// faultAt is the field that must be marked.
		faultAt string
		want    models.Thresholds
	}{
		{"half", "0.85", "queue", defaults},
		{"0.5", "", "file", defaults},
		{"0.5", "NaN", "file", defaults},
		{"0.5", "85", "file", defaults},
		{"0.9", "0.6", "file", defaults},
		{" 0,4 ", "0.9", "", models.Thresholds{Queue: 0.4, File: 0.9}},
	} {
		got := lead.PostForm(t, "/projects/shop/settings", url.Values{"thresholds.queue": {test.queue}, "thresholds.file": {test.file}})
		if test.faultAt == "" {
			wantPage(t, got, http.StatusSeeOther)
		} else {
			wantPage(t, got, http.StatusUnprocessableEntity, `value="`+test.queue+`"`, `value="`+test.file+`"`)
			if !regexp.MustCompile(`id="thresholds\.` + test.faultAt + `-help"><p class="field-error"`).MatchString(got.Body) {
				t.Errorf("%+v: no fault at the field: %s", test, got.Body)
			}
		}
		if stored, err := shop.Store.Project(t.Context(), "shop"); err != nil || stored.Project.Thresholds != test.want {
			t.Errorf("%+v: stored %+v (%v)", test, stored.Project.Thresholds, err)
		}
	}
	wantPage(t, shop.Person(t, models.RoleViewer).Get(t, "/projects/shop/settings"), http.StatusOK, "Read only.", `value="0.4"`)
}
