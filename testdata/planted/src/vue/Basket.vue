<script setup>
import { ref } from 'vue';
import { loadOrder } from '../cart';

const note = ref('');

function greet() {
  loadOrder()
    .then((order) => {
      note.value = order.buyer.name; // bug: vue-swallowed
    })
    .catch(() => {});
}

function count() {
  note.value = note.items.length; // bug: vue-field
}
</script>

<template>
  <section>
    <button @click.prevent="greet">Greet</button>
    <button @click="count">Count</button>
    <button>Empty</button> <!-- bug: vue-dead -->
    <p class="note">Note: {{ note }}</p>
    <p class="code">A code that is far too long for its box</p>
  </section>
</template>

<style scoped>
section {
  font-size: 9px; /* bug: vue-inherited */
}

.code {
  width: 80px;
  border: 1px solid;
  white-space: nowrap; /* bug: vue-nowrap */
}
</style>
