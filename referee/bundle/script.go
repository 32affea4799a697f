package bundle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/matcher"
	"referee/referee/internal/playwright/script"
)

// readScript reads the steps of a bundle, which has them as a list or as one text of code.
func readScript(steps, code value) []script.Step {
	switch {
	case !code.present():
		return readStepList(steps)
	case steps.present():
		code.fail("a bundle has steps or a script, not both; remove one, or write the lines of code among the steps")
		return nil
	case code.shape == shapeList:
		return readStepList(code)
	default:
		return withinLimit(code, readCode(code, &script.Reader{}))
	}
}

// readCode has each step of some code read as if it had been written out, so that both forms meet the same checks, and
// no ${NAME} is filled in before the code is parsed.
func readCode(v value, code *script.Reader) []script.Step {
	if v.cut || v.shape != shapeText {
		v.str()
		return nil
	}
	refuse := func(line int, message string) {
		if v.secret {
			message = "this line of code cannot be a step"
		}
		if v.field == "script" || strings.Contains(strings.TrimSpace(v.text), "\n") {
			message = fmt.Sprintf("line %d: %s", line, message)
		}
		v.reader.addAt(v.field, v.line, message)
	}
	steps, refused := code.Read(v.text)
	for _, fault := range refused {
		refuse(fault.Line, fault.Message)
	}
	for i, step := range steps {
		if step.Secret {
			refuse(step.Line, "a replay has no environment variables; to sign in, name one of the project's accounts under setup")
		}
		written, _ := json.Marshal(step.Step) // A step can always be written, and read again.
		nodes, _ := parseJSON(string(written), v.line)
		apart := &reader{variables: v.reader.variables}
		steps[i].Step = readWrittenStep(apart.root(nodes[0]))
		for _, fault := range apart.list {
			refuse(step.Line, fault.Field+": "+fault.Message)
		}
	}
	return steps
}

func withinLimit(v value, steps []script.Step) []script.Step {
	if len(steps) > maxSteps {
		v.fail("there are %d steps, and the limit is %d; keep those that lead to the fault", len(steps), maxSteps)
		return nil
	}
	return steps
}

func stepsOf(read []script.Step) (steps []models.Step) {
	for _, step := range read {
		steps = append(steps, step.Step)
	}
	return steps
}

// withExpects gives a bundle its steps. If it has no rule and no condition, the expects at their end become its condition.
func withExpects(b models.Bundle, steps []script.Step, found *faults) models.Bundle {
	end := len(steps)
	for b.Rule == "" && b.Condition == "" && end > 0 && steps[end-1].Asserts {
		end--
	}
	b.Steps = stepsOf(steps[:end])
	var names []string
	for i, step := range steps[end:] {
		name := fmt.Sprint("expect", i+1)
		if _, taken := b.Observe[name]; taken {
			found.add(join("observe", name), "this name is needed for an expect; choose another")
		}
		if b.Observe == nil {
			b.Observe = models.Observations{}
		}
		b.Observe[name], names = step.Expectation(), append(names, name)
	}
	if len(b.Observe) > maxObservations {
		found.add("observe", "with its expects, it checks more than %d things; keep those that show the fault", maxObservations)
	}
	b.Condition = cmp.Or(b.Condition, models.ExpectsHold(names...))
	return b
}

// readMatcher returns the matcher of an expect, and its timeout unless the matcher has one of its own.
func readMatcher(v value, selector string, timeoutMS int) (string, int) {
	code := v.required("what to expect, such as toHaveText('1')")
	if code == "" {
		return "", timeoutMS
	}
	read, err := matcher.Parse(code, selector == "")
	if err != nil {
		v.failWith(err, "is not a matcher; write one such as toHaveText('1')")
	}
	if read.TimeoutMS < 0 || read.TimeoutMS > maxTimeoutMS {
		v.fail("its timeout may be %d ms at most", maxTimeoutMS)
	}
	return code, cmp.Or(read.TimeoutMS, timeoutMS)
}
