package web

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/access"
	"referee/views"
)

// actOnce makes every form safe to send twice. A form carries a random value from the page that showed it, and the same
// form with the same content gets the first answer again. It comes before the guard, since the first sending may have
// ended the session.
func (s *server) actOnce(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		form, marked := markedForm(c.Request())
		if !marked {
			return next(c)
		}
		// Waiting for a turn would also wait out a database that is down.
		if err := s.Store.Ping(c.Request().Context()); err != nil {
			return err
		}
		_, release, err := s.turns.Take(c.Request().Context(), fmt.Sprintf("form %x", form.name()), 1)
		if err != nil {
			return err
		}
		defer release()
		// A second click makes the browser drop the first request, which must still be carried through.
		ctx := context.WithoutCancel(c.Request().Context())
		c.SetRequest(c.Request().WithContext(ctx))

		sealed, err := s.Store.FormAnswer(ctx, form.name())
		if err != nil {
			return err
		}
		if sealed != nil {
			return form.answerAgain(c, sealed)
		}
		answer, err := recordAnswer(c, next)
		// A refusal has changed nothing, and the next try may succeed.
		if err != nil || answer.Status >= http.StatusBadRequest {
			return err
		}
		return s.Store.KeepFormAnswer(ctx, form.name(), form.seal(answer))
	}
}

// sentForm is the address and the content of a form.
type sentForm string

func markedForm(request *http.Request) (form sentForm, marked bool) {
	isForm := request.Method == http.MethodPost && request.Header.Get(echo.HeaderContentType) == echo.MIMEApplicationForm
	if !isForm || request.ContentLength <= 0 || request.ContentLength > maxBodyBytes {
		return "", false
	}
	// Whoever reads the body next meets the same error.
	body, _ := io.ReadAll(request.Body)
	request.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), request.Body))
	values, _ := url.ParseQuery(string(body))
	return sentForm(request.URL.RequestURI() + "\n" + string(body)), values.Has(views.OnceField)
}

func (f sentForm) digest(purpose string) []byte {
	sum := sha256.Sum256([]byte(purpose + "\n" + string(f)))
	return sum[:]
}

func (f sentForm) name() []byte { return f.digest("name") }

// cipher takes its key from the form, which is not stored. Neither step can fail for a key of this length.
func (f sentForm) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(f.digest("key"))
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func (f sentForm) seal(answer formAnswer) []byte {
	plain, _ := json.Marshal(answer) // It holds only texts and numbers.
	return f.cipher().Seal(nil, nil, plain, nil)
}

func (f sentForm) answerAgain(c echo.Context, sealed []byte) error {
	plain, err := f.cipher().Open(nil, nil, sealed, nil)
	if err != nil {
		return fmt.Errorf("opening the answer to a form: %w", err)
	}
	var answer formAnswer
	if err := json.Unmarshal(plain, &answer); err != nil {
		return fmt.Errorf("reading the answer to a form: %w", err)
	}
	if !slices.Contains(answer.Sessions, sessionIn(c.Request().Cookies())) {
		return models.Errorf(models.ErrConflict, "this form has been sent already, in a session that has ended; nothing was done again")
	}
	for name, values := range answer.Header {
		c.Response().Header()[name] = values
	}
	c.Response().WriteHeader(answer.Status)
	_, err = c.Response().Write(answer.Body)
	return err
}

// formAnswer is a whole response.
type formAnswer struct {
	Status int
	Header http.Header
	Body   []byte
	// Sessions are the one that sent the form, and the one that the answer began. Nobody else gets to see it.
	Sessions []string
}

func recordAnswer(c echo.Context, next echo.HandlerFunc) (formAnswer, error) {
	response := c.Response()
	copied := &copyingWriter{ResponseWriter: response.Writer}
	response.Writer = copied
	err := next(c)
	answer := formAnswer{Status: response.Status, Header: response.Header(), Body: copied.body, Sessions: []string{sessionIn(c.Request().Cookies())}}
	if begun := sessionIn((&http.Response{Header: answer.Header}).Cookies()); begun != "" {
		answer.Sessions = append(answer.Sessions, begun)
	}
	return answer, err
}

func sessionIn(cookies []*http.Cookie) string {
	for _, cookie := range cookies {
		if cookie.Name == access.CookieName {
			return cookie.Value
		}
	}
	return ""
}

type copyingWriter struct {
	http.ResponseWriter
	body []byte
}

// Write does not fail for a browser that has left, since that will ask for the answer again.
func (w *copyingWriter) Write(content []byte) (int, error) {
	w.body = append(w.body, content...)
	_, _ = w.ResponseWriter.Write(content)
	return len(content), nil
}
