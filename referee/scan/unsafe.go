package scan

import (
	"net/url"
	"regexp"
	"strings"

	"referee/referee/replay"
)

var (
	humps      = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	separators = regexp.MustCompile(`\P{L}+`)
	// unsafeWords errs on the side of keeping off: a page missed costs less than a record deleted.
	unsafeWords = regexp.MustCompile(` (?:` + strings.Join([]string{
		`(?:do)?(?:log|sign) ?(?:me )?(?:out|off)`, `end ?session`, `disconnect`,
		`delete\pL*`, `del`, `remove(?:all|item|user|from\pL*)?`, `destroy`, `erase`, `purge`, `trash`, `discard`, `wipe`, `reset`,
		`(?:clear|empty) (?:\pL+ )?(?:all|cart|basket|cache|history)`, `(?:close|terminate) (?:\pL+ )?account`,
		`cancel`, `deactivate`, `disable`, `revoke`, `unsubscribe`, `add ?to ?(?:cart|basket)`,
		`abmelden`, `ausloggen`, `l(?:ö|oe)schen`, `entfernen`, `d[ée]connexion`, `d[ée]connecter`, `supprimer`,
		`cerrar sesi[óo]n`, `salir`, `eliminar`, `borrar`, `sair`, `excluir`, `esci`, `elimina`, `uitloggen`, `afmelden`, `verwijderen`,
		`logga ut`, `wyloguj`, `usuń`, `выйти`, `выход`, `удалить`,
	}, "|") + `) |ログアウト|削除|退出|注销|删除|登出|로그아웃|삭제`)
)

// isUnsafe reports whether following a link might sign out, change something, or fetch a file that is no page.
func isUnsafe(address string, link replay.Link) bool {
	if decoded, err := url.QueryUnescape(address); err == nil {
		address = decoded
	}
	return link.Acts || link.Download || unsafeWords.MatchString(wordsOf(address)) || unsafeWords.MatchString(wordsOf(link.Label))
}

// wordsOf writes "/user/signOut.php" as " user sign out php ".
func wordsOf(text string) string {
	return strings.ToLower(separators.ReplaceAllString(" "+humps.ReplaceAllString(text, "$1 $2")+" ", " "))
}
