<script>
  let wishes = $state([]);

  function add() {
    try {
      wishes.append('tea'); // bug: svelte-swallowed
    } catch (error) {
      return error;
    }
  }

  function first() {
    document.title = wishes[0].title; // bug: svelte-field
  }
</script>

<button onclick={add}>Add</button>
<button onclick={first}>First</button>
<button>Clear</button> <!-- bug: svelte-dead -->
<p class="count">{wishes.length} wishes</p>

<style>
  p {
    font-weight: 300 !important; /* bug: svelte-important */
  }

  .count {
    font-weight: 700;
  }
</style>
