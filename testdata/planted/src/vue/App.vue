<script setup>
import Basket from './Basket.vue';
</script>

<template>
  <h1>Shop</h1>
  <Basket />
</template>
