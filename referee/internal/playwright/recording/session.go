package recording

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/script"
)

const toolCall = "### Tool call: "

var (
	sessionBlock = regexp.MustCompile("(?ms)^- (Args|Result|Code|Error)\\s+```\\w*\\s+(.*?)\n```[ \t]*$")
	pageAddress  = regexp.MustCompile(`- Page URL: (\S+)`)
)

// toolResult is what the session has of one call.
type toolResult struct {
	Code    string `json:"code"`
	Page    string `json:"page"`
	IsError bool   `json:"isError"`
}

type toolArguments struct {
	Action     string `json:"action"`
	Index      int    `json:"index"`
	Accept     bool   `json:"accept"`
	PromptText string `json:"promptText"`
}

// readSession reads the session.md of Playwright MCP.
func readSession(text string) (Recording, error) {
	r := Recording{Kind: "a session of Playwright MCP", NoClaim: "Playwright MCP saves no check that fails"}
	at := ""
	for i, call := range strings.Split("\n"+text, "\n"+toolCall)[1:] {
		tool, _, _ := strings.Cut(call, "\n")
		tool = strings.TrimSpace(tool)
		name := fmt.Sprintf("Call %d (%.40s)", i+1, tool)
		args, result, readable := readToolCall(call)
		switch {
		case !readable:
			return Recording{}, invalid("%s is cut short, or is not JSON; copy the session again", name)
		case result.IsError:
			r.warn("%s failed, and is left out.", name)
		case tool == "browser_handle_dialog":
			r.answerDialog(args.Accept, args.PromptText)
		case tool == "browser_tabs" && args.Action == "select":
			r.Steps = append(r.Steps, Step{Step: models.Step{Action: models.ActionTab, Index: args.Index}})
		case tool == "browser_tabs" && args.Action != "list":
			r.Lost = addOnce(r.Lost, name+" opens or closes a tab")
		default:
			r.addCode(name, result.Code, at)
		}
		if address := pageAddress.FindStringSubmatch(result.Page); address != nil {
			at = address[1]
		}
	}
	return r, nil
}

func readToolCall(call string) (args toolArguments, result toolResult, readable bool) {
	blocks := sessionBlock.FindAllStringSubmatch(call, -1)
	readable = len(blocks) > 0
	for _, block := range blocks {
		switch content := block[2]; block[1] {
		case "Args":
			// The keys are each tool's own, so another's may be of any type.
			_ = json.Unmarshal([]byte(content), &args)
		case "Code":
			result.Code = content
		case "Error":
			result.IsError = true
		default:
			readable = !strings.HasPrefix(content, "{") || json.Unmarshal([]byte(content), &result) == nil
		}
	}
	return args, result, readable
}

func (r *Recording) addCode(name, code, at string) {
	steps, refused := new(script.Reader).Read(code)
	r.Steps = append(r.Steps, fromCode(steps, at)...)
	for _, fault := range refused {
		if fault.Harmless {
			r.warn("%s only reads the page, and is left out.", name)
		} else {
			r.Lost = addOnce(r.Lost, name+": "+fault.Message)
		}
	}
}

// answerDialog puts the answer before the step that opened the dialog.
func (r *Recording) answerDialog(accept bool, text string) {
	at := max(len(r.Steps)-1, 0)
	for at > 0 && r.Steps[at].Action.Spec().Effect > models.EffectLoad {
		at--
	}
	r.Steps = slices.Insert(r.Steps, at, Step{Step: models.Step{Action: models.ActionDialog, Accept: accept, Value: text}})
}
