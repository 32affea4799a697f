// Package caution says what a scan keeps off. It errs on that side: a page missed costs less than a record deleted.
package caution

import (
	"net/url"
	"regexp"
	"strings"

	"referee/referee/internal/inventory"
)

var (
	humps      = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	separators = regexp.MustCompile(`\P{L}+`)

	destroys = regexp.MustCompile(anyOf(
		`(?:do)?(?:log|sign) ?(?:me )?(?:out|off)`, `end ?session`, `disconnect`,
		`delete\pL*`, `del`, `remove(?:all|item|user|from\pL*)?`, `destroy`, `erase`, `purge`, `trash`, `discard`, `wipe`, `reset`,
		`(?:clear|empty) (?:\pL+ )?(?:all|cart|basket|cache|history)`, `(?:close|terminate) (?:\pL+ )?account`,
		`cancel`, `deactivate`, `disable`, `revoke`, `unsubscribe`,
		`abmelden`, `ausloggen`, `l(?:ö|oe)schen`, `entfernen`, `d[ée]connexion`, `d[ée]connecter`, `supprimer`,
		`cerrar sesi[óo]n`, `salir`, `eliminar`, `borrar`, `sair`, `excluir`, `esci`, `elimina`, `uitloggen`, `afmelden`, `verwijderen`,
		`logga ut`, `wyloguj`, `usuń`, `выйти`, `выход`, `удалить`,
	) + `|ログアウト|削除|退出|注销|删除|登出|로그아웃|삭제`)
	// fillsCart is a write that sites often put behind a plain link.
	fillsCart = regexp.MustCompile(anyOf(`add ?to ?(?:cart|basket)`))
	// isHardToUndo are verbs on a control. In an address or a class they mostly name a page or a style.
	isHardToUndo = regexp.MustCompile(anyOf(
		`clear`, `empty`, `drop`, `prune`, `truncate`, `flush`, `overwrite`, `replace`, `rename`, `force`, `regenerate`, `rotate (?:\pL+ )?(?:key|token|secret)s?`,
		`archive`, `transfer`, `migrate`, `convert`, `merge`, `rebase`, `revert`, `roll ?back`, `restore`, `void`, `refund`, `withdraw`,
		`close`, `end`, `terminate`, `kill`, `stop`, `restart`, `reboot`, `shut ?down`, `deploy`, `uninstall`, `upgrade`,
		`ban`, `block`, `suspend`, `lock`, `kick`, `leave`, `reject`, `decline`, `deny`, `prohibit`,
		`un(?:link|publish|assign|follow|pin|star|watch)`, `make (?:\pL+ )?(?:private|public)`, `two factor`, `impersonate`,
	))
	looksDangerous = regexp.MustCompile(anyOf(`danger(?:ous)?`, `destructive`, `negative`, `red`, `bin`, `power off`))
	// setsLanguage may change every label on the site, and with them the account's own login steps.
	setsLanguage = regexp.MustCompile(anyOf(`lang`, `language`, `locale`))
	// saysNothing is a name whose meaning lies in the words around it.
	saysNothing = regexp.MustCompile(`^ ?(?:run|go|ok|okay|yes\b.*|confirm\b.*|submit|apply|execute|continue|proceed|start|do it|i understand\b.*)? $`)
	isCross     = regexp.MustCompile(`^\s*[×✕✖✗xX🗑❌]\x{FE0F}?\s*$`)
)

func anyOf(words ...string) string { return ` (?:` + strings.Join(words, "|") + `) ` }

// Words writes "/user/signOut.php" as " user sign out php ".
func Words(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil {
		text = decoded
	}
	return strings.ToLower(separators.ReplaceAllString(" "+humps.ReplaceAllString(text, "$1 $2")+" ", " "))
}

// Link reports whether following a link might sign out or change something.
func Link(address, label string) bool {
	words := Words(address) + "|" + Words(label)
	return destroys.MatchString(words) || fillsCart.MatchString(words)
}

// Label reports whether the words on a control or an option say that it signs out, or does what is hard to undo.
func Label(label string) bool {
	return destroys.MatchString(Words(label)) || isHardToUndo.MatchString(Words(label)) || isCross.MatchString(label)
}

// Control reports whether using a control might sign out, or do what is hard to undo.
func Control(c inventory.Control) bool {
	switch marks := Words(c.Marks); {
	case Label(c.Name), destroys.MatchString(marks), looksDangerous.MatchString(marks):
		return true
	case setsLanguage.MatchString(marks), setsLanguage.MatchString(Words(c.Name)) && c.Type != inventory.Field:
		return true
	case looksDangerous.MatchString(Words(c.Section)), destroys.MatchString(Words(c.Section)):
		return true
	default:
		return saysNothing.MatchString(Words(c.Name)) && c.Type == inventory.Button && (Label(c.Context) || Label(c.Section))
	}
}

// Form reports whether sending a form might, by its address.
func Form(form inventory.Form) bool {
	address, err := url.Parse(form.Action)
	return err != nil || destroys.MatchString(Words(address.RequestURI())) || form.Posts && isHardToUndo.MatchString(Words(address.RequestURI()))
}
