package models

// Hint names something about a run that its finder can act on.
type Hint string

// The hints.
const (
	// HintUsedValue means that the site refused a text that it had been sent before, and took a new one.
	HintUsedValue Hint = "used_value"
	// HintFirstTimeOnly means that the first attempt differs from all the others, which agree.
	HintFirstTimeOnly Hint = "first_time_only"
	// HintNeverMatched means that an expect failed because its locator matched nothing.
	HintNeverMatched Hint = "never_matched"
)

// Advice says what to do about a hint.
func (h Hint) Advice() string {
	//exhaustive:enforce
	switch h {
	case HintUsedValue:
		return "Declare the text under fresh and write it as {{name}}, so that each attempt has its own, or remove what the steps create in cleanup."
	case HintNeverMatched:
		return "The locator may be wrong: check it on a page where the element shows, or expect something of an element that is there."
	case HintFirstTimeOnly:
		return "The first attempt may have used something up: give each attempt its own data with fresh, undo its work in cleanup, or have a lead set reset in the project."
	}
	return ""
}
