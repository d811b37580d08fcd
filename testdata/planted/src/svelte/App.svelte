<script>
  import Wishes from './Wishes.svelte';
</script>

<h1>Shop</h1>
<Wishes />
