package shop

import (
	"context"
	"errors"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// visitor is a browser without scripts.
type visitor struct {
	*Shop
	t      *testing.T
	client *http.Client
}

func visit(t *testing.T, config Config) visitor {
	t.Helper()
	s, err := Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	jar, _ := cookiejar.New(nil)
	return visitor{s, t, &http.Client{Jar: jar}}
}

func (v visitor) read(response *http.Response, err error) (int, string) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		v.t.Fatal(err)
	}
	return response.StatusCode, string(body)
}

func (v visitor) get(address string) (int, string) {
	if strings.HasPrefix(address, "/") {
		address = v.URL() + address
	}
	return v.read(v.client.Get(address)) //nolint:bodyclose // read closes it.
}

func (v visitor) post(path string, form url.Values) (int, string) {
	return v.read(v.client.PostForm(v.URL()+path, form)) //nolint:bodyclose // read closes it.
}

func (v visitor) deploy(release Release) {
	if err := v.Deploy(v.t.Context(), release); err != nil {
		v.t.Fatal(err)
	}
}

// texts returns the text of the elements with a test id, joined by spaces.
func (v visitor) texts(path, testID string) string {
	_, body := v.get(path)
	var texts []string
	for _, match := range regexp.MustCompile(`data-testid="`+testID+`">([^<]*)`).FindAllStringSubmatch(body, -1) {
		texts = append(texts, match[1])
	}
	return strings.Join(texts, " ")
}

// failures follows every link and resource, and returns those that do not answer 200.
func (v visitor) failures() map[string]int {
	failed := map[string]int{}
	links := regexp.MustCompile(`(?:href|src)="([^"]+)"`)
	queue := []string{"/", "/favicon.ico", "/search", "/thanks"}
	for i := 0; i < len(queue); i++ {
		status, body := v.get(queue[i])
		if status != http.StatusOK {
			failed[queue[i]] = status
		}
		for _, match := range links.FindAllStringSubmatch(body, -1) {
			if link := html.UnescapeString(match[1]); !slices.Contains(queue, link) {
				queue = append(queue, link)
			}
		}
	}
	return failed
}

func TestOnlyTheBuggyReleaseHasFailingLinks(t *testing.T) {
	v := visit(t, Config{})
	if diff := cmp.Diff(map[string]int{"/checkout": 500, "/images/202.png": 404}, v.failures()); diff != "" {
		t.Error(diff)
	}
	if !v.buggy() {
		t.Error("following links deployed the fix")
	}
	v.deploy(Fixed)
	if failed := v.failures(); len(failed) > 0 {
		t.Errorf("the fixed shop fails on %v", failed)
	}
}

func TestEachBugAndItsFix(t *testing.T) {
	v := visit(t, Config{})
	v.post("/cart/add/101", nil)
	for _, c := range []struct{ path, testID, buggy, fixed string }{
		{"/category/garden?sort=price-asc", "price", "£18.50 £24.99 £34.50 £4.50 £42.00 £9.99", "£4.50 £9.99 £18.50 £24.99 £34.50 £42.00"},
		{"/category/tools?sort=price-asc", "price", "£8.75 £12.50 £19.75 £29.00", "£8.75 £12.50 £19.75 £29.00"},
		{"/category/seeds", "price", "£0.00 £0.00 £0.00 £0.00", "£2.95 £2.25 £1.95 £3.25"},
		{"/category/pots?in_stock=on", "price", "£6.50 £16.00 £16.00 £11.00", "£6.50 £16.00 £11.00"},
		{"/category/bulbs", "price", "£7.50 £6.95 £9.95 £850.00 £5.95", "£7.50 £6.95 £9.95 £8.50 £5.95"},
		{"/search?q=APRICOT", "price", "£8.50", "£8.50"},
		{"/product/601", "price", "£22.00", "£18.00"},
		{"/gift-set", "total", "£28.99", "£31.24"},
		{"/tomato-kit", "total", "£18.45", "£18.45"},
		{"/tomato-kit", "vat", "", "£3.08"},
		{"/cart", "vat", "", "£4.17"},
	} {
		for release, want := range map[Release]string{Buggy: c.buggy, Fixed: c.fixed} {
			v.deploy(release)
			if got := v.texts(c.path, c.testID); got != want {
				t.Errorf("%s, %s release: got %q, want %q", c.path, release, got, want)
			}
		}
	}
}

func TestDeliverySlotsFailOnceInThree(t *testing.T) {
	v := visit(t, Config{})
	for release, want := range map[Release][]int{Buggy: {500, 200, 200, 500}, Fixed: {200, 200, 200, 200}} {
		v.deploy(release)
		for i := range want {
			if status, _ := v.get("/api/delivery-slots"); status != want[i] {
				t.Errorf("%s release, request %d: got %d, want %d", release, i+1, status, want[i])
			}
		}
	}
}

func TestAnOrderOnTheFixedShop(t *testing.T) {
	v := visit(t, Config{})
	v.deploy(Fixed)
	for _, path := range []string{"add/102", "add/102", "add/105", "add/301", "remove/105", "add/104", "add/999"} {
		v.post("/cart/"+path, nil)
	}
	if got := v.texts("/checkout", "total"); got != "£26.48" {
		t.Errorf("two pairs of gloves and a pot cost %s", got)
	}
	if _, body := v.post("/checkout", nil); !strings.Contains(body, "Thank you") || v.texts("/", "cart-count") != "0" {
		t.Errorf("the order was not placed: %s", body)
	}
}

func TestSigningInAndOut(t *testing.T) {
	v := visit(t, Config{})
	if status, _ := v.post("/login", url.Values{"user": {accountName}, "pass": {"wrong"}}); status != http.StatusUnprocessableEntity {
		t.Errorf("a wrong password got %d", status)
	}
	if _, body := v.post("/login", url.Values{"user": {accountName}, "pass": {accountPass}}); !strings.Contains(body, "Buy again") {
		t.Errorf("the right password got %s", body)
	}
	v.get("/logout")
	if _, body := v.get("/account"); strings.Contains(body, "Buy again") {
		t.Error("still signed in")
	}
}

func TestTheSwitchReportsItsDeploy(t *testing.T) {
	told := make(chan Release, 1)
	v := visit(t, Config{OnDeploy: func(_ context.Context, release Release) error {
		told <- release
		return errors.New("nobody is listening")
	}})
	if status, _ := v.post("/release", url.Values{"release": {"beta"}}); status != http.StatusBadRequest || len(told) > 0 {
		t.Errorf("an unknown release got %d", status)
	}
	_, body := v.post("/release", url.Values{"release": {"fixed"}})
	if <-told != Fixed || v.buggy() || !strings.Contains(body, "nobody is listening") {
		t.Errorf("after the switch: %s", body)
	}
}
