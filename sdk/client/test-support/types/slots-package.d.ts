// The host's packages merge their slots into this one, which is compiled into the page and ships no declarations.
export interface SlotMap {}
