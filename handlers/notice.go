package handlers

import (
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"referee/views"
)

const noticeCookie = "referee_notice"

// redirectWith ends a successful post: it sends the browser to a page, which shows the notice once.
func redirectWith(c echo.Context, path string, notice views.Notice) error {
	const seconds = 60
	values := url.Values{"tone": {string(notice.Tone)}, "title": {notice.Title}, "text": {notice.Text}, "undo": {notice.Undo}, "return": {notice.Return}}
	values.Set("promote", strconv.FormatInt(notice.Promote, 10))
	setNotice(c, values.Encode(), seconds)
	return c.Redirect(http.StatusSeeOther, path)
}

func takeNotice(c echo.Context) views.Notice {
	cookie, err := c.Cookie(noticeCookie)
	// A live region in another tab must not take a notice that it would not show.
	if err != nil || isPartOfPage(c) {
		return views.Notice{}
	}
	setNotice(c, "", -1)
	values, err := url.ParseQuery(cookie.Value)
	if err != nil {
		return views.Notice{}
	}
	promote, _ := strconv.ParseInt(values.Get("promote"), 10, 64) // Without a number there is no offer.
	return views.Notice{
		Tone: views.Tone(values.Get("tone")), Title: values.Get("title"), Text: values.Get("text"),
		Undo: values.Get("undo"), Return: values.Get("return"), Promote: promote,
	}
}

func setNotice(c echo.Context, value string, maxAge int) {
	c.SetCookie(&http.Cookie{
		Name: noticeCookie, Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: isHTTPS(c), SameSite: http.SameSiteStrictMode,
	})
}
