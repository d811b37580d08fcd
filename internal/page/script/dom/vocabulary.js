// The vocabulary of roles and tags. It imports nothing, so other modules can use it as they load.

/** @param {string} list */
export const setOf = (list) => new Set(list.split(' '));

/** From this many elements on, work that reads the whole page is avoided. */
export const LARGE_PAGE = 3000;

export const FIELD_ROLES = setOf('textbox searchbox combobox listbox spinbutton slider checkbox radio switch');
export const CONTROL_ROLES = new Set([
  ...FIELD_ROLES,
  ...setOf('button link option tab treeitem menuitem menuitemcheckbox menuitemradio'),
]);
export const LANDMARK_ROLES = setOf('banner navigation contentinfo complementary toolbar');
export const CELL_ROLES = setOf('cell gridcell columnheader rowheader');
/** Roles that earn a line of their own in a snapshot. */
export const STRUCTURE_ROLES = new Set([
  ...LANDMARK_ROLES,
  ...CELL_ROLES,
  ...setOf(
    'main search form region article dialog alertdialog alert status log tooltip heading img table grid treegrid row ' +
      'list listitem group radiogroup menu menubar tablist tabpanel toolbar tree feed progressbar meter application iframe',
  ),
]);
export const UNRENDERED_TAGS = setOf('script style template noscript head title desc defs metadata');

/** What lies inside these is not drawn as text. */
export const LEAF_TAGS = setOf('input select textarea img video audio canvas iframe frame object embed progress meter');
