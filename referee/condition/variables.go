package condition

import (
	"slices"

	"cel.dev/cel-go/cel"

	"referee/models"
)

// The values that have fields, in the form that CEL takes.
type (
	request struct {
		Method string  `cel:"method"`
		URL    string  `cel:"url"`
		Status float64 `cel:"status"`
		Body   string  `cel:"body"`
	}
	dialog struct {
		Type    string `cel:"type"`
		Message string `cel:"message"`
	}
	download struct {
		Name string  `cel:"name"`
		Size float64 `cel:"size"`
	}
	box struct {
		X      float64 `cel:"x"`
		Y      float64 `cel:"y"`
		Width  float64 `cel:"width"`
		Height float64 `cel:"height"`
	}
)

// CEL's names for them.
const (
	requestType  = "condition.request"
	dialogType   = "condition.dialog"
	downloadType = "condition.download"
	boxType      = "condition.box"
)

const fieldsInWords = "a request has method, url, status and body, a dialog type and message, a download name and size, " +
	"and a box x, y, width and height"

// builtIn is a variable that every condition knows.
type builtIn struct {
	name    string
	celType *cel.Type
	value   func(models.PageState) any
	// leadIn is how a sentence introduces an item of the list, and none how it says that there is no item.
	leadIn, none string
	// reserved keeps observations from the name. An observation may take any other, and then hides the variable.
	reserved bool
	// inWords is set for a list whose items each say what was seen.
	inWords bool
}

var builtIns = []builtIn{
	{name: "url", celType: cel.StringType, reserved: true, value: func(page models.PageState) any { return page.URL }},
	{name: "title", celType: cel.StringType, reserved: true, value: func(page models.PageState) any { return page.Title }},
	{name: "status", celType: cel.DoubleType, reserved: true, value: func(page models.PageState) any { return float64(page.Status) }},
	{name: "step_ms", celType: cel.DoubleType, value: func(page models.PageState) any { return page.StepMS }},
	{name: "requests", celType: listOf(requestType), reserved: true, value: requestsOf, leadIn: "a request ended as"},
	{name: "dialogs", celType: listOf(dialogType), value: dialogsOf, leadIn: "the page opened", none: "no dialog opened"},
	{name: "downloads", celType: listOf(downloadType), value: downloadsOf, leadIn: "the page handed over", none: "nothing was downloaded"},
	{
		name: "notices", celType: cel.ListType(cel.StringType), value: func(page models.PageState) any { return page.Notices },
		leadIn: "a notice said", none: "no notice was shown",
	},
	signalList(models.SignalJSError, "the page threw", true),
	signalList(models.SignalConsoleError, "the console logged", true),
	signalList(models.SignalServerError, "a request ended as", true),
	signalList(models.SignalBrokenImage, "an image failed to load from", true),
	signalList(models.SignalFailedRequest, "there was no answer to", false),
	signalList(models.SignalMissingResource, "a request ended as", false),
	sightList(models.SignalGarbledText),
	sightList(models.SignalDeadControl),
	sightList(models.SignalLostInput),
	sightList(models.SignalWideElement),
	sightList(models.SignalOverlap),
}

func listOf(object string) *cel.Type { return cel.ListType(cel.ObjectType(object)) }

func signalList(kind models.SignalKind, leadIn string, reserved bool) builtIn {
	texts := func(page models.PageState) any {
		var texts []string
		for _, signal := range page.Signals {
			if signal.Kind == kind {
				texts = append(texts, signal.Text)
			}
		}
		return texts
	}
	return builtIn{name: string(kind), celType: cel.ListType(cel.StringType), value: texts, leadIn: leadIn, reserved: reserved}
}

func sightList(kind models.SignalKind) builtIn {
	list := signalList(kind, "", false)
	list.inWords = true
	return list
}

func requestsOf(page models.PageState) any {
	requests := make([]request, len(page.Requests))
	for i, made := range page.Requests {
		requests[i] = request{Method: made.Method, URL: made.URL, Status: float64(made.Status), Body: made.Body}
	}
	return requests
}

func dialogsOf(page models.PageState) any {
	dialogs := make([]dialog, len(page.Dialogs))
	for i, opened := range page.Dialogs {
		dialogs[i] = dialog(opened)
	}
	return dialogs
}

func downloadsOf(page models.PageState) any {
	downloads := make([]download, len(page.Downloads))
	for i, file := range page.Downloads {
		downloads[i] = download{Name: file.Name, Size: float64(file.Size)}
	}
	return downloads
}

func builtInNames() []string {
	var names []string
	for _, variable := range builtIns {
		names = append(names, variable.name)
	}
	return names
}

// builtInsBeside returns the variables that no observation hides.
func builtInsBeside(observe models.Observations) []builtIn {
	return slices.DeleteFunc(slices.Clone(builtIns), func(variable builtIn) bool {
		_, hidden := observe[variable.name]
		return hidden
	})
}

// builtIn returns the variable of that name, or an empty one if the name is an observation's.
func (c *Condition) builtIn(name string) builtIn {
	for _, variable := range builtInsBeside(c.observe) {
		if variable.name == name {
			return variable
		}
	}
	return builtIn{}
}

// variables has what the condition reads of the page, in the form that CEL takes.
func (c *Condition) variables(page models.PageState) map[string]any {
	vars := map[string]any{}
	for _, name := range c.reads {
		if variable := c.builtIn(name); variable.value != nil {
			vars[name] = variable.value(page)
		} else if value, observed := page.Observed[name]; observed {
			vars[name] = nativeValue(value, page.Language)
		}
	}
	return vars
}

func nativeValue(value models.Value, language string) any {
	//exhaustive:enforce
	switch value.Kind {
	case models.KindText:
		return value.Text
	case models.KindNumber:
		return value.Number
	case models.KindBool:
		return value.Bool
	case models.KindTexts:
		return textsIn(language, value.Texts)
	case models.KindNumbers:
		return value.Numbers
	case models.KindBox:
		return box(value.Box)
	default:
		return nil
	}
}

func typeOf(kind models.Kind) *cel.Type {
	//exhaustive:enforce
	switch kind {
	case models.KindText:
		return cel.StringType
	case models.KindNumber:
		return cel.DoubleType
	case models.KindBool:
		return cel.BoolType
	case models.KindTexts:
		return cel.ListType(cel.StringType)
	case models.KindNumbers:
		return cel.ListType(cel.DoubleType)
	case models.KindBox:
		return cel.ObjectType(boxType)
	default:
		return cel.StringType
	}
}

// BuiltInKind is the kind of value that a finder may say it saw in a built-in variable.
func BuiltInKind(name string) (kind models.Kind, known bool) {
	at := slices.IndexFunc(builtIns, func(variable builtIn) bool { return variable.name == name })
	switch {
	case at < 0:
		return "", false
	case builtIns[at].celType == cel.StringType:
		return models.KindText, true
	case builtIns[at].celType == cel.DoubleType:
		return models.KindNumber, true
	default:
		return models.KindTexts, true
	}
}
