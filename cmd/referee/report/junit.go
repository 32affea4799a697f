package report

import (
	"cmp"
	"encoding/xml"
	"io"
)

// JUnit gathers results as test cases: a finding that stands is a failure, and one that could not be judged is an
// error. Its zero value is ready for use.
type JUnit struct {
	suite testSuite
}

type testSuite struct {
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Cases    []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Seconds float64  `xml:"time,attr"`
	Failure *problem `xml:"failure"`
	Error   *problem `xml:"error"`
	Output  string   `xml:"system-out,omitempty"`
}

type problem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// Add records a verdict.
func (j *JUnit) Add(r Result) {
	v, text := r.Verdict, screen{}.verdict(r)
	var milliseconds int64
	for _, attempt := range v.Attempts {
		milliseconds += attempt.DurationMS
	}
	test := testCase{Name: Plain(v.Title), Class: Plain(v.Rule), Seconds: float64(milliseconds) / 1000}
	switch {
	case Stands(v) && !r.Excused:
		test.Failure = &problem{routeName(v.Route), Plain(v.Why), text}
		j.suite.Failures++
	case Undecided(v):
		test.Error = &problem{string(v.Reason), Plain(v.Why), text}
		j.suite.Errors++
	default:
		test.Output = text
	}
	j.suite.Cases = append(j.suite.Cases, test)
}

// AddError records something that got no verdict, so that a report with a gap never reads as a pass.
func (j *JUnit) AddError(name string, cause error) {
	j.suite.Errors++
	j.suite.Cases = append(j.suite.Cases, testCase{
		Name: Plain(name), Class: "referee", Error: &problem{Type: "not_judged", Message: Plain(cause.Error())},
	})
}

// Write writes the report, as one suite with the project's name.
func (j *JUnit) Write(w io.Writer, project string) error {
	suite := j.suite
	suite.Name, suite.Tests = cmp.Or(Plain(project), "referee"), len(suite.Cases)
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name  `xml:"testsuites"`
		Suite   testSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(document)+"\n")
	return err
}
