package review

// The part of SARIF 2.1.0 that is read and written here.

type sarifLog struct {
	Schema  string     `json:"$schema,omitempty"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver     sarifComponent   `json:"driver"`
		Extensions []sarifComponent `json:"extensions,omitempty"`
	} `json:"tool"`
	Artifacts []struct {
		Location sarifArtifact `json:"location"`
	} `json:"artifacts,omitempty"`
	Bases       map[string]sarifArtifact `json:"originalUriBaseIds,omitempty"`
	Results     []sarifResult            `json:"results"`
	Invocations []sarifInvocation        `json:"invocations,omitempty"`
}

type sarifInvocation struct {
	Successful *bool               `json:"executionSuccessful"`
	Execution  []sarifNotification `json:"toolExecutionNotifications"`
	Setup      []sarifNotification `json:"toolConfigurationNotifications"`
}

type sarifNotification struct {
	Message   sarifMessage    `json:"message"`
	Locations []sarifLocation `json:"locations"`
}

type sarifComponent struct {
	Name  string      `json:"name"`
	Rules []sarifRule `json:"rules,omitempty"`
}

type sarifRule struct {
	ID             string                  `json:"id"`
	Description    sarifMessage            `json:"shortDescription,omitzero"`
	MessageStrings map[string]sarifMessage `json:"messageStrings,omitempty"`
	Relationships  []struct {
		Target sarifReference `json:"target"`
	} `json:"relationships,omitempty"`
	Properties sarifProperties `json:"properties,omitzero"`
}

type sarifReference struct {
	ID        string `json:"id,omitempty"`
	Index     *int   `json:"index,omitempty"`
	Component struct {
		Name  string `json:"name,omitempty"`
		Index *int   `json:"index,omitempty"`
	} `json:"toolComponent,omitzero"`
}

type sarifProperties struct {
	Tags []string `json:"tags,omitempty"`
}

type sarifMessage struct {
	Text      string   `json:"text,omitempty"`
	ID        string   `json:"id,omitempty"`
	Arguments []string `json:"arguments,omitempty"`
}

type sarifResult struct {
	RuleID       string           `json:"ruleId,omitempty"`
	RuleIndex    *int             `json:"ruleIndex,omitempty"`
	Rule         sarifReference   `json:"rule,omitzero"`
	Kind         string           `json:"kind,omitempty"`
	Level        string           `json:"level,omitempty"`
	Rank         float64          `json:"rank,omitempty"`
	Baseline     string           `json:"baselineState,omitempty"`
	Message      sarifMessage     `json:"message"`
	Locations    []sarifLocation  `json:"locations,omitempty"`
	Taxa         []sarifReference `json:"taxa,omitempty"`
	Suppressions []struct {
		Status string `json:"status"`
	} `json:"suppressions,omitempty"`
	Properties sarifProperties `json:"properties,omitzero"`
}

type sarifLocation struct {
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   struct {
			StartLine int          `json:"startLine"`
			Snippet   sarifMessage `json:"snippet,omitzero"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
}

type sarifArtifact struct {
	URI   string `json:"uri,omitempty"`
	Base  string `json:"uriBaseId,omitempty"`
	Index *int   `json:"index,omitempty"`
}
