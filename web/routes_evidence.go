package web

import (
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"referee/models"
)

func (s *server) evidenceRoutes() []route {
	return []route{
		{http.MethodGet, "/findings/:id/evidence/*", tokensAndPeople(models.PermRead), s.evidence},
	}
}

// evidence serves files that were made from untrusted pages, so their content never decides their type.
func (s *server) evidence(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	key, open := c.Param("*"), s.Service.OpenEvidence
	if c.QueryParam("size") == "small" {
		open = s.Service.OpenThumbnail
	}
	file, err := open(c.Request().Context(), id, key)
	if err != nil {
		return err
	}
	defer file.Close()

	contentType, disposition := evidenceType(key)
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, contentType)
	header.Set(echo.HeaderContentDisposition,
		mime.FormatMediaType(disposition, map[string]string{"filename": downloadName(key)}))
	header.Set(echo.HeaderContentSecurityPolicy, "default-src 'none'; frame-ancestors 'none'; sandbox")
	// A key is never reused for other content.
	header.Set(echo.HeaderCacheControl, "private, max-age=86400, immutable")
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, file)
	return nil
}

var runFolder = regexp.MustCompile(`^(\d+)/(\d+)-\w+/`)

// downloadName tells a file from those of other attempts and runs: finding-7-run-12-attempt-1-trace.zip.
func downloadName(key string) string {
	return "finding-" + strings.ReplaceAll(runFolder.ReplaceAllString(key, "$1-run-$2-"), "/", "-")
}

func evidenceType(key string) (contentType, disposition string) {
	switch path.Ext(key) {
	case ".jpg", ".jpeg":
		return "image/jpeg", "inline"
	case ".json":
		return echo.MIMEApplicationJSON, "inline"
	case ".zip":
		return "application/zip", "attachment"
	default:
		return echo.MIMEOctetStream, "attachment"
	}
}
